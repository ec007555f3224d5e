"""The default radius and state budget of a build."""

DEFAULT_RADIUS = 8
MAX_STATES = 10_000_000
"""The default budget: a file of about 4 GB."""
