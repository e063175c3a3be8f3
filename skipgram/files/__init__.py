"""Users' files as text, however they are packed."""
