"""Exported networks, and the sessions that run them without torch."""
