"""The Help menu, and what happens on an unexpected error."""
