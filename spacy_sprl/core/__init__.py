"""The roles and fields, records of character offsets, and errors. Nothing here imports spaCy."""
