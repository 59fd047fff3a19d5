"""Classes and arguments that providers have dropped, as thin layers over what replaced them.

Each module imports its provider, so it is loaded only when a DAG asks for one of its names.
"""
