"""From transcripts to edits, outcomes and summary tables."""
