"""What if: fork a run, pin runs and play them together, and sweep an option."""
