"""Starting, serving and ending child processes, seen from their parent."""
