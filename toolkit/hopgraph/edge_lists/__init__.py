"""Graphs that someone already has: in a file, or in networkx or igraph."""
