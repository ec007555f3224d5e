"""The public classes, such as `Rules`, `Position` and `Puzzle`, and the `Game` a command plays."""
