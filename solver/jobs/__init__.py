"""Long work as many tasks: on this machine's cores or a Dask cluster, with a journal to resume."""
