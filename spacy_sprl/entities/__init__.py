"""Finds the mentions in a text, and links those of one thing. `pipeline/entities.py` is the component."""
