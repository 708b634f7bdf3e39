"""Faults in what users supply. The command line prints these without a traceback."""


class DataError(ValueError):
    """A file cannot be used. The message names the file and the cause."""


class DataWarning(UserWarning):
    """One annotation in a file is faulty, and the rest of the file is kept."""
