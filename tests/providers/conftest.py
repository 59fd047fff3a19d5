import email.policy

import pytest
from aiosmtpd.controller import Controller

from tests.providers import environments
from tests.providers.pipeline import Pipeline
from tests.support.waiting import free_port

EVERYDAY = ("amazon", "http", "mysql", "postgres", "sftp", "slack", "smtp", "sqlite", "ssh")
MAIN = (
    *EVERYDAY,
    *("apache-hdfs", "apache-hive", "apache-spark", "cncf-kubernetes", "common-sql", "databricks"),
    *("docker", "ftp", "google", "microsoft-azure", "snowflake"),
)
COMPANIONS = (
    *("amazon[duckdb]", "apache-cassandra", "exasol", "facebook", "google[leveldb]", "imap"),
    *("microsoft-azure[duckdb]", "microsoft-mssql", "mongo", "openlineage", "oracle", "presto"),
    *("salesforce", "samba", "trino", "vertica"),
)
"""What the main providers' transfers to and from other systems import."""


@pytest.fixture(scope="session")
def everyday_programs():
    return environments.with_providers("everyday", EVERYDAY, ("moto[s3]", "flask-cors"))


@pytest.fixture(scope="session")
def all_programs():
    return environments.with_providers("all", MAIN + COMPANIONS)


@pytest.fixture
def pipeline(request, tmp_path):
    """The slow tests get every provider, which takes minutes to install."""
    is_slow = request.node.get_closest_marker("slow")
    programs = request.getfixturevalue("all_programs" if is_slow else "everyday_programs")
    deployed = Pipeline(tmp_path / "home", programs)
    yield deployed
    deployed.close()


class Inbox(dict):
    async def handle_DATA(self, server, session, envelope):
        message = email.message_from_bytes(envelope.content, policy=email.policy.default)
        self[envelope.rcpt_tos[0].partition("@")[0]] = message
        return "250 OK"


@pytest.fixture
def inbox(pipeline):
    server = Controller(messages := Inbox(), "127.0.0.1", free_port())
    server.start()
    extra = {"disable_tls": True, "disable_ssl": True, "from_email": "etl@example.com"}
    pipeline.connect("smtp_default", "smtp", port=server.port, extra=extra)
    yield messages
    server.stop()
