"""What the rules share. The rules themselves are one level up, one to a file."""
