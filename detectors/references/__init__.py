"""The paths and names that docs, scripts and settings point to, and where each is looked for."""
