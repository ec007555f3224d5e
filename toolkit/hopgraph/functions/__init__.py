"""Spaces whose moves are a Python function."""
