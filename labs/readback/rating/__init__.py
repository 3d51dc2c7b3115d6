"""Blind listening tests: writing one from a sealed round, and reading its ratings back."""
