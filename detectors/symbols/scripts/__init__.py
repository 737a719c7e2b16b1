"""Plain JavaScript, which no compiler checks: its globals, its objects and its early errors."""
