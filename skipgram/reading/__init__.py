"""Users' text files and tables: decoding them, cutting them into cells, finding their headers."""
