"""Searches over the puzzle. Start with `plain`, which is the algorithm in a page of Python."""
