"""States, runs, and what an algorithm is."""
