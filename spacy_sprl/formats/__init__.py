"""One module per file format. Each reads into and writes from `Record`."""
