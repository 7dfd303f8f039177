"""dbt, and the cache of what it builds once."""
