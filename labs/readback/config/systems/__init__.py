"""The kinds of system, and what each can do."""
