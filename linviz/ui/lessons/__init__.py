"""Teaching: presenter mode, and playing, writing and choosing lessons."""
