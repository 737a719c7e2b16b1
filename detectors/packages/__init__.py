"""Manifests, lock files, and what is known offline about each ecosystem's packages."""
