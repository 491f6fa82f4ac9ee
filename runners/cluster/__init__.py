"""Several calls at a time: on this machine, or on a Dask cluster."""
