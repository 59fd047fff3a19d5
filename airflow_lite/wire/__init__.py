"""How a parent and its child processes talk."""
