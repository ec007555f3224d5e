"""Puzzles whose moves permute the squares. They are drawn and read as a grid puzzle is."""
