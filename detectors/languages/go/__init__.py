"""Go: queries, tables and hooks."""
