"""Gives providers' own modules back the classes, arguments and methods that they have dropped.

Nothing here is loaded until a provider is imported.
"""
