"""The user's own rule in the window."""
