"""States, runs, and the drivers that turn a rule's update into a run: they own order, look-ahead and stopping."""
