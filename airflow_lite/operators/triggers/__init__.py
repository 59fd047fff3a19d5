"""What deferred tasks wait for. Triggers run in the triggerer, many to one event loop."""
