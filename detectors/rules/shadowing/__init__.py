"""What is written twice, so that one of the two has no effect."""
