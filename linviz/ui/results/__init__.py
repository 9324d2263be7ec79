"""Using what was learned: a new point to predict, and tables of the results."""
