"""What a change asks of its reviewer's time."""
