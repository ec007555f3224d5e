"""Distributions and centralities over adjacency arrays. Nothing here knows boards or SQL."""
