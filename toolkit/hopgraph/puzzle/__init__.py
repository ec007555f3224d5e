"""The readable definition of the puzzle, in plain Python: boards, rules, positions, notation."""
