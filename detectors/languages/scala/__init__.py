"""Scala: queries, tables and hooks."""
