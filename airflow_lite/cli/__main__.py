from airflow_lite.cli import main

main()
