from ..jobs.console import inert as inert  # for table.py
