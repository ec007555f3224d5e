"""The one special case: pairs of positions of identical pieces that step and jump."""
