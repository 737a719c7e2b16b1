"""Links, scripts, settings and examples that point to something which is not there."""
