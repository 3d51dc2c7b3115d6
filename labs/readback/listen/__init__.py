"""Transcription, and one adapter for each kind of ASR."""
