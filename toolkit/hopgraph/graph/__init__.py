"""`StateGraph`, the public API of a database, and the modules that implement its methods."""
