"""The ways in which a test stops being able to fail."""
