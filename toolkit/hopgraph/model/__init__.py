"""Moves, state ids and symmetries in plain Python: the reference that the kernels must match."""
