"""Tasks that wait for a person to answer."""
