"""The parts of a step. Each is given the `Step`, and can be called alone."""
