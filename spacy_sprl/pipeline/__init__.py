"""The spaCy components, and the pure functions that decode their networks."""
