"""What a file is before any parse: its text, its edits, its kind, and whether to read it."""
