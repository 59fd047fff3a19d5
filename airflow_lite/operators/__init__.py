"""The built-in operators, sensors and triggers."""
