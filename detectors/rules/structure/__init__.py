"""Rules about the shape of code."""
