"""A pack as it is stored: its manifest, groups and tables."""
