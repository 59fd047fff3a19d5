"""The supervisor: it claims launches, watches their processes and records results."""
