from ..reading.rows import as_text as as_text  # for table.py
