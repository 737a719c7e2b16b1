"""Java: queries, tables and hooks."""
