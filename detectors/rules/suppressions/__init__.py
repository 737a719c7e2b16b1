"""What a change hides from its own scan."""
