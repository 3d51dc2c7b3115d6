"""What went wrong in one recording, and where."""
