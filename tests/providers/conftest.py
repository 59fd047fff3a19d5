import email.policy
import os

import pytest
from aiosmtpd.controller import Controller

from tests.providers import environments
from tests.providers.pipeline import Pipeline, offline
from tests.providers.servers import serving
from tests.support.waiting import free_port, require_program

EVERYDAY = ("amazon", "http", "mysql", "postgres", "sftp", "slack", "smtp", "sqlite", "ssh")
MAIN = (
    *EVERYDAY,
    *("apache-hdfs", "apache-hive", "apache-spark", "cncf-kubernetes", "common-sql", "databricks"),
    *("docker", "ftp", "google", "microsoft-azure", "snowflake"),
)
COMPANIONS = (
    *("amazon[duckdb]", "apache-cassandra", "exasol", "facebook", "google[leveldb]", "imap"),
    "jdbc",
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


@pytest.fixture(scope="module")
def moto(everyday_programs, tmp_path_factory):
    port, folder = free_port(), tmp_path_factory.mktemp("moto")
    command = [everyday_programs / "moto_server", "--host", "127.0.0.1", "--port", str(port)]
    with serving(command, port, folder, offline({}, folder)):
        yield {"endpoint_url": f"http://127.0.0.1:{port}", "region_name": "us-east-1"}


@pytest.fixture(scope="module")
def spark():
    """The environment variables with which `spark-submit` and `beeline` run."""
    require_program("java")
    programs = environments.with_packages("spark", "pyspark")
    (home,) = programs.parent.glob("lib/*/site-packages/pyspark")
    return {
        "PATH": f"{home / 'bin'}{os.pathsep}{os.environ['PATH']}",
        "PYSPARK_PYTHON": str(programs / "python"),
        "SPARK_HOME": str(home),
        "SPARK_LOCAL_IP": "127.0.0.1",
    }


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
