"""Statements, a user's answers to them, and their files."""
