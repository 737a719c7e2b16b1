"""Rules about code and documentation that repeat."""
