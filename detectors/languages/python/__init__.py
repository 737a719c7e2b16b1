"""Python: queries, tables and hooks."""
