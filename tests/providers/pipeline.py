"""A deployment that has providers, and reaches nothing but the tests' own servers."""

import json
import os

from tests.support.deployment import Deployment
from tests.support.waiting import wait_for

PASSWORD = "p@ss:w/rd?#&%41+ '\"\\é"
"""Has each character that a URI, JSON or a repr treats specially."""

_CLOUD_VARIABLES = ("AWS_", "AZURE_", "DATABRICKS_", "DOCKER_", "GOOGLE_", "KUBE", "SSH_")
OFFLINE = {
    "AWS_EC2_METADATA_DISABLED": "true",
    "NO_GCE_CHECK": "true",
    "NO_PROXY": "127.0.0.1,localhost",
    "OPENLINEAGE_DISABLED": "true",
    "PYTHONDONTWRITEBYTECODE": "",  # uv compiles nothing, so each import would.
}


def offline(env, home):
    """Return `env` without the credentials and the agents of whoever runs the tests."""
    kept = {name: value for name, value in env.items() if not name.startswith(_CLOUD_VARIABLES)}
    return kept | OFFLINE | {"HOME": str(home)}


class Pipeline(Deployment):
    def __init__(self, home, programs):
        super().__init__(home, airflow=programs / "airflow")
        self.env = offline(self.env, home)

    def connect(self, conn_id, conn_type, host="127.0.0.1", **fields):
        value = json.dumps({"conn_type": conn_type, "host": host, **fields})
        self.env[f"AIRFLOW_CONN_{conn_id.upper()}"] = value

    def add_programs(self, folder):
        self.env["PATH"] += f"{os.pathsep}{folder}"

    def run(self, body, failing=(), timeout=120):
        """Have the scheduler run the DAG "pipeline". Only the tasks in `failing` may fail."""
        self.add_dag("pipeline", body)
        self.start()
        self.wait_for_end(timeout)
        states = self.task_states("pipeline")
        failed = {task for task, state in states.items() if not state.startswith("success")}
        logs = (f"{task}: {self.log(task)[-3000:]}" for task in failed ^ set(failing))
        assert failed == set(failing), "\n".join(logs)
        return states

    def wait_for_end(self, timeout):
        def ended():
            assert not (errors := self.query("SELECT stacktrace FROM import_error")), errors[0][0]
            return self.run_states("pipeline") in (["success"], ["failed"])

        wait_for(ended, "the run to end", timeout)

    def log(self, task_id):
        return self.log_of("pipeline", task_id)

    def result(self, task_id):
        query = "SELECT value FROM xcom WHERE task_id = :t AND \"key\" = 'return_value'"
        return json.loads(self.query(query, t=task_id)[0][0])

    def links(self, task_id):
        query = "SELECT extra_links FROM task_instance WHERE task_id = :t"
        return json.loads(self.query(query, t=task_id)[0][0])

    def everything_shown(self):
        """Return all the logs, rendered fields and errors."""
        logs = (path.read_text() for path in self.home.glob("logs/**/*.log"))
        rows = (str(cell) for row in self.query("SELECT * FROM task_instance") for cell in row)
        return "\n".join([*logs, *rows, (self.home / "services.out").read_text()])
