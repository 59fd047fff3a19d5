"""Operators that call a function in another Python interpreter."""
