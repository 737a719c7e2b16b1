"""C#: queries, tables and hooks."""
