"""Pure functions from words to values."""
