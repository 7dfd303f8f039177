"""The one way in for records: their columns, rows and labels, and the engine that scores them."""
