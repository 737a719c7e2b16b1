"""PHP: queries, tables and hooks."""
