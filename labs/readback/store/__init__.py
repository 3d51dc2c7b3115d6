"""Records, the content store, and the sealed folder."""
