"""Rules about dependencies and where they come from."""
