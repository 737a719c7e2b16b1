"""Rules about hunkwise's own configuration file."""
