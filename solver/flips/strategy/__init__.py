"""Which bound and which engine to run, and in what order."""
