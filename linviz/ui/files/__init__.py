"""Opening data, saving demos, and keeping unsaved work safe."""
