"""Ruby: queries, tables and hooks."""
