"""Studies in the user's warehouse, reached through their dbt profile."""
