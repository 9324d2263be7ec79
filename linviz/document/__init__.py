"""The demo: how it is changed, staged, played and saved. A window subscribes to this, and none of it knows Qt."""
