"""The `learned` method: `full`, corrected by the user's own labels and features."""
