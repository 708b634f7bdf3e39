"""Users' files, folders and standard input, as records and rows."""
