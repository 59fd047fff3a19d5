"""What people do to DAGs and runs, written once for the CLI, the pages and tasks."""
