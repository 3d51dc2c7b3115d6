"""Scoring rules, edits and intervals; it knows nothing of rounds."""
