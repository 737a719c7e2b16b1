"""Rules about a change's title and description."""
