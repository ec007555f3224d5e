"""For contests: a judge, test data by exact distance, and stress tests of other programs."""
