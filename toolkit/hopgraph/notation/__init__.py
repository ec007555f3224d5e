"""Parsing the text of boards, positions, patterns and moves."""
