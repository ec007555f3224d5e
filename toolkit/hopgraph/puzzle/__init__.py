"""The public nouns, from `Rules` to `Puzzle`, and the `Game` in force."""
