"""JavaScript and TypeScript: queries, tables and hooks."""
