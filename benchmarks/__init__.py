"""Measurements of precision, recall and speed. None of them runs in the test suite."""
