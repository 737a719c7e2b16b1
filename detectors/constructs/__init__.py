"""Records about one file that depend on what its names mean: calls, handlers and tests."""
