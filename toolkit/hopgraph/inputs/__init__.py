"""Reading files. `kinds` picks a parser, which finds text; `positions` and `levels` read that."""
