"""What if: fork a run, pin runs and play them pins, and sweep an option."""
