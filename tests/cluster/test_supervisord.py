import signal
import subprocess
from http.client import HTTPConnection
from pathlib import Path

import psutil

from airflow_lite.store import jobs
from tests.support.machines import job_of
from tests.support.waiting import free_port, is_listening, require_program, wait_for

UNITS = Path(__file__).parents[2] / "deploy" / "supervisor.conf"


def test_supervisord_restarts_a_killed_scheduler_whose_task_runs_on(deployment):
    deployment.add_dag(
        "held",
        """
        with DAG("held", **ONCE):
            task(lambda: hold("held"), task_id="held")() >> task(lambda: 1, task_id="after")()
        """,
    )
    deployment.cli("db", "migrate")
    port = free_port()
    deployment.env["AIRFLOW__WEBSERVER__WEB_SERVER_PORT"] = str(port)
    deployment.env["AIRFLOW__WEBSERVER__BASE_URL"] = f"http://127.0.0.1:{port}/airflow"
    main = deployment.write("supervisord.conf", f"[supervisord]\n[include]\nfiles = {UNITS}\n")
    command = [require_program("supervisord"), "--nodaemon", "--configuration", main]
    supervisord = subprocess.Popen(command, env=deployment.env, cwd=deployment.home)

    deployment.wait_for_notes("held")
    psutil.Process(job_of(deployment, jobs.SCHEDULER).pid).kill()
    deployment.release("held")
    assert deployment.wait_for_runs("held") == ["success"]
    assert set(deployment.task_states("held").values()) == {"success 1"}

    wait_for(lambda: is_listening(port), "the webserver")
    connection = HTTPConnection("127.0.0.1", port)
    connection.request("GET", "/airflow/health")
    assert b'"healthy"' in connection.getresponse().read()
    connection.close()
    supervisord.send_signal(signal.SIGTERM)
    assert supervisord.wait(60) == 0
    wait_for(lambda: not deployment.processes(), "every process to exit")
