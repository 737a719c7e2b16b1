"""Rules about what a change adds and nothing uses."""
