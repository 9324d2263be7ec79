"""What a picture, a page, a film or a table of a demo holds, and the writers that need no Qt."""
