# Not built or run by this project's tests.
# From the repository's root: docker build -f deploy/docker/Dockerfile -t airflow-lite .
FROM python:3.11-slim

# Tasks outlive their parents, so process 1 has to reap orphans.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends tini \
    && rm -rf /var/lib/apt/lists/*

COPY pyproject.toml README.md /src/
COPY airflow /src/airflow
COPY airflow_lite /src/airflow_lite
COPY migrations /src/migrations
RUN pip install --no-cache-dir "/src[celery,kubernetes,mysql,postgres,storage]"

ENV AIRFLOW_HOME=/var/lib/airflow
RUN useradd --create-home --home-dir $AIRFLOW_HOME --uid 50000 airflow
USER 50000
WORKDIR $AIRFLOW_HOME
RUN mkdir dags logs

EXPOSE 8080 8793
ENTRYPOINT ["tini", "--"]
CMD ["airflow-lite", "scheduler"]
