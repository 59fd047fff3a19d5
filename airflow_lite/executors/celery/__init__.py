"""Tickets travel through Celery, to workers that hand them to a supervisor of their own."""
