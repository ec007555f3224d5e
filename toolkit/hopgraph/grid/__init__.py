"""Puzzles drawn on a grid: their rules and files, and how their moves are shown and written."""
