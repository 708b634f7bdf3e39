"""What a run of any command needs: its messages, and a pipeline applied to records in one process or several."""
