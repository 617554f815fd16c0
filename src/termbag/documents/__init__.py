"""Texts with their ids and labels, and the input that is already in memory."""
