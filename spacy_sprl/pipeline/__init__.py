"""The spaCy components, and the slots where they meet."""
