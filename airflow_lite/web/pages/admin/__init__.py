"""Connections, Variables, pools, users and the configuration."""
