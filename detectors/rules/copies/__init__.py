"""Function bodies that repeat one another."""
