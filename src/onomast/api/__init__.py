"""The doors for Python: `impute`, `run` and `fit`."""
