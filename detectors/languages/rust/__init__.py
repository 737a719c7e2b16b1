"""Rust: queries, tables and hooks."""
