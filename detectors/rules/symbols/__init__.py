"""Rules about names: unused, missing, removed or foreign."""
