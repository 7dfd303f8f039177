"""What the Python models do: relations in, arrays to `stats`, a table out."""
