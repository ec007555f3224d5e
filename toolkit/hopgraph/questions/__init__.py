"""The questions that need no database."""
