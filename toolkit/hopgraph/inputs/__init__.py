"""Reading files of positions or levels: tables, JSON, drawings and streams of numbers."""
