"""The metadata database: its tables, every query and every state transition."""
