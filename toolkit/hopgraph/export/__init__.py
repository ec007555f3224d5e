"""The graph for other tools, as files and as objects."""
