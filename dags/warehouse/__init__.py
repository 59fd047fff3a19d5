"""What the DAG warehouse_daily is made of."""
