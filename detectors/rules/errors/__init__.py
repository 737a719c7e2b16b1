"""Rules about how errors are handled."""
