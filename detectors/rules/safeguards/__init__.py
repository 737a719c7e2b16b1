"""Rules about a change that takes a check away."""
