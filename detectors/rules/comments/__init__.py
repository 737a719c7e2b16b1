"""Rules about comments, docstrings and placeholder text."""
