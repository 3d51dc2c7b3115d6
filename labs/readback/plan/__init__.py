"""From a round file to a checked plan, before any model loads."""
