"""Kotlin: queries, tables and hooks."""
