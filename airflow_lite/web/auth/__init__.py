"""Who someone is and what they may do. Only `guard` and `sessions` know of Flask."""
