"""What was never meant to be committed, and what cannot have been run."""
