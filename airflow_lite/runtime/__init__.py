"""What runs inside templates and their children, where user code is loaded."""
