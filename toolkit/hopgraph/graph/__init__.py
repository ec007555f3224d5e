"""`StateGraph`, the public face of a database, and the work behind each of its methods."""
