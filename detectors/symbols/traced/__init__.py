"""Plain JavaScript's members and calls, traced through imports to what defines them."""
