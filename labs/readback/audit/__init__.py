"""Checking a sealed round from its folder alone."""
