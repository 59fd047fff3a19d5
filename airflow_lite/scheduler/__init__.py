"""Decides which runs exist and which task instances start."""
