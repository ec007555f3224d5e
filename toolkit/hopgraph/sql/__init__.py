"""Users' SQL: the console, its functions and the named queries."""
