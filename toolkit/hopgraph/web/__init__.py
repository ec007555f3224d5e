"""The explorer: Datasette, with pages that know what a position is."""
