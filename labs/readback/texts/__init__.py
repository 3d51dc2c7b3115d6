"""Reading text sets and cutting texts into pieces."""
