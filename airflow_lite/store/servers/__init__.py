"""What differs between the database servers. SQLite needs none of it, and loads none."""
