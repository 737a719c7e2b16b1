"""The web and worker processes, and what they share."""
