"""Users' tables: their cells, and the one place that decides which column is which."""
