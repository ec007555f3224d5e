"""Files to positions."""
