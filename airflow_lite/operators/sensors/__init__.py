"""Operators that wait for a condition."""
