"""Where queued launches are sent. Whatever the place, a supervisor there claims and runs them."""
