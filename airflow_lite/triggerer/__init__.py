"""The process that runs the triggers of deferred tasks."""
