"""What each name means, within a file and across files."""
