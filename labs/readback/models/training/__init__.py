"""Recipes that rebuild the shipped weights."""
