"""Rows that are equal, and groups of rows that are nearly so."""
