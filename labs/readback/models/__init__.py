"""Speech models and their training. Nothing here knows of rounds."""
