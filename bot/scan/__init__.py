"""The only pipeline, with its fetching and its parser processes."""
