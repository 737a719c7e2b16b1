"""Points, vectors and the verdict, computed from an analysis."""
