"""What a move is, and ids and symmetries, in plain Python. It is the definition."""
