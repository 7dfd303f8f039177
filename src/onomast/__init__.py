"""Race and ethnicity probabilities from names and places."""

__version__ = "0.1.0"
