"""Text to grids, cells and patterns."""
