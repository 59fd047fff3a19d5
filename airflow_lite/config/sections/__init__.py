"""Every setting, declared once. airflow.cfg.example is generated from these files."""
