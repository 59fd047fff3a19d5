# Not run by this project's tests. docs/deploying.md says how to make the three secrets.
name: airflow-lite

x-airflow: &airflow
  build: {context: ../.., dockerfile: deploy/docker/Dockerfile}
  restart: unless-stopped
  environment:
    AIRFLOW__CORE__EXECUTOR: CeleryExecutor
    AIRFLOW__CORE__FERNET_KEY: ${FERNET_KEY:?}
    AIRFLOW__DATABASE__SQL_ALCHEMY_CONN: postgresql://airflow:${POSTGRES_PASSWORD:?}@postgres/airflow
    AIRFLOW__CELERY__BROKER_URL: redis://redis:6379/0
    AIRFLOW__WEBSERVER__SECRET_KEY: ${SECRET_KEY:?}
    AIRFLOW__WEBSERVER__WEB_SERVER_HOST: 0.0.0.0
  volumes:
    - ../../dags:/var/lib/airflow/dags:ro
    - logs:/var/lib/airflow/logs
  depends_on:
    migrate: {condition: service_completed_successfully}
    redis: {condition: service_started}

services:
  postgres:
    image: postgres:16
    restart: unless-stopped
    environment:
      POSTGRES_USER: airflow
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes: [database:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, airflow]
      interval: 2s
      retries: 30
  redis:
    image: redis:7
    restart: unless-stopped
  migrate:
    <<: *airflow
    command: [airflow-lite, db, migrate]
    restart: "no"
    depends_on:
      postgres: {condition: service_healthy}
  scheduler:
    <<: *airflow
    command: [airflow-lite, scheduler]
  worker:
    <<: *airflow
    command: [airflow-lite, celery, worker]
    stop_grace_period: 24h
    deploy: {replicas: 2}
  webserver:
    <<: *airflow
    command: [airflow-lite, webserver]
    ports: ["127.0.0.1:8080:8080"]

volumes:
  database:
  logs:
