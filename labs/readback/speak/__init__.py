"""Requests to systems, their stops, and one adapter for each kind of system."""
