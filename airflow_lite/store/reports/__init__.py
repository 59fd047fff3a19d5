"""The queries that pages read. Their cost follows what is shown, not the whole history."""
