"""What people read: the page, and the summary that ends a run."""
