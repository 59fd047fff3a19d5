"""HTTP, Slack, SSH, SFTP and SMTP."""

import base64
import getpass
import json
import os
from pathlib import Path

import pytest

from tests.providers.environments import run
from tests.providers.servers import Reply, serving, web_server
from tests.support.waiting import free_port, require_program, wait_for


def shop(request):
    if request.headers.get("Authorization") != f"Basic {base64.b64encode(b'etl:s3cr/t').decode()}":
        return Reply(b"who are you?", 401)
    return Reply({"path": request.path, "query": request.query, "body": request.body.decode()})


def test_http_operators_sensors_and_hooks_call_a_server(pipeline):
    with web_server(shop) as server:
        pipeline.connect("shop", "http", port=server.port, login="etl", password="s3cr/t")
        pipeline.connect("denied", "http", port=server.port, login="etl", password="not-it")
        pipeline.connect("refused", "http", port=free_port())
        states = pipeline.run(
            """
            from airflow.hooks.http_hook import HttpHook
            from airflow.operators.http_operator import SimpleHttpOperator as OldestOperator
            from airflow.providers.http.operators.http import HttpOperator, SimpleHttpOperator
            from airflow.providers.http.sensors.http import HttpSensor

            @task
            def hook():
                return HttpHook("GET", "shop").run("stock", {"of": "tea"}).json()["query"]

            with DAG("pipeline", default_args={"http_conn_id": "shop"}, **ONCE):
                hook()
                HttpSensor(task_id="wait", endpoint="health")
                OldestOperator(task_id="oldest", endpoint="days/{{ ds }}", xcom_push=True)
                SimpleHttpOperator(
                    task_id="post", endpoint="orders", data="{{ ds }}",
                    response_filter=lambda response: response.json()["body"],
                )
                HttpOperator(
                    task_id="deferred", method="GET", endpoint="later", deferrable=True,
                    response_filter=lambda response: response.json()["path"],
                )
                for name in ("denied", "refused"):
                    HttpOperator(task_id=name, http_conn_id=name, retries=1, retry_delay=0)
            """,
            failing=["denied", "refused"],
        )

    assert pipeline.result("hook") == {"of": "tea"}
    assert json.loads(pipeline.result("oldest"))["path"] == "/days/2024-01-01"
    assert pipeline.result("post") == "2024-01-01"
    assert pipeline.result("deferred") == "/later"
    assert "deferred" in pipeline.log("deferred").partition("state is now")[2]
    assert states["denied"] == states["refused"] == "failed 2"
    assert "401" in pipeline.log("denied")
    assert "Connection refused" in pipeline.log("refused")


def test_slack_operators_take_their_old_tokens_and_notifiers_render(pipeline):
    with web_server(lambda r: Reply({"ok": True} if "api" in r.path else b"ok")) as server:
        address = f"http://127.0.0.1:{server.port}"
        pipeline.connect("slack", "slackwebhook", host=f"{address}/services", password="T1/stored")
        pipeline.connect("as_http", "http", host=f"{address}/services", password="/T3/http")
        pipeline.env["SLACK_API"] = f"{address}/api/"
        pipeline.run("""
            from airflow.contrib.operators.slack_webhook_operator import SlackWebhookOperator
            from airflow.operators.slack_operator import SlackAPIPostOperator
            from airflow.providers.slack.hooks.slack import SlackHook
            from airflow.providers.slack.hooks.slack_webhook import SlackWebhookHook
            from airflow.providers.slack.operators import slack_webhook
            from airflow.providers.slack.notifications.slack_webhook import SlackWebhookNotifier

            notifier = SlackWebhookNotifier(slack_webhook_conn_id="slack", text="{{ ti.task_id }}")
            with DAG("pipeline", **ONCE):
                SlackWebhookOperator(
                    task_id="hook", http_conn_id="slack", webhook_token="T2/given",
                    message="{{ ds }}", on_execute_callback=notifier,
                )
                SlackAPIPostOperator(
                    task_id="api", token="xoxb-1", text="hello", base_url=os.environ["SLACK_API"]
                )
                slack_webhook.SlackWebhookOperator(
                    task_id="of_2", http_conn_id="as_http", message="@here", link_names=True
                )

                @task
                def hooks():
                    SlackWebhookHook("slack", "T4/hook", message="hi", channel="#etl").execute()
                    SlackHook("xoxb-2", base_url=os.environ["SLACK_API"]).call("auth.test")

                hooks()
        """)

    sent = {request.path: request for request in server.requests}
    assert json.loads(sent["/services/T1/stored"].body)["text"] == "hook"
    assert json.loads(sent["/services/T2/given"].body)["text"] == "2024-01-01"
    assert sent["/api/chat.postMessage"].headers["Authorization"] == "Bearer xoxb-1"
    assert sent["/api/auth.test"].headers["Authorization"] == "Bearer xoxb-2"
    assert json.loads(sent["/services/T3/http"].body)["link_names"] is True
    assert json.loads(sent["/services/T4/hook"].body) == {"text": "hi", "channel": "#etl"}
    assert "T2/given" not in pipeline.everything_shown()


@pytest.fixture
def sshd(tmp_path):
    """Yields the fields of a Connection to it."""
    program, port = require_program("sshd", "/usr/sbin"), free_port()
    for key in ("host", "client"):
        run("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", tmp_path / key)
    if os.geteuid() == 0:
        Path("/run/sshd").mkdir(exist_ok=True)  # As root, it does not start without it.
    settings = {
        "ListenAddress": f"127.0.0.1:{port}",
        "HostKey": tmp_path / "host",
        "AuthorizedKeysFile": tmp_path / "client.pub",
        "PasswordAuthentication": "no",
        "KbdInteractiveAuthentication": "no",
        "PidFile": "none",
        "StrictModes": "no",
        "Subsystem": "sftp internal-sftp",
    }
    (tmp_path / "sshd_config").write_text("".join(f"{k} {v}\n" for k, v in settings.items()))
    host_key = " ".join((tmp_path / "host.pub").read_text().split()[:2])
    extra = {"host_key": host_key, "no_host_key_check": False, "look_for_keys": False}
    with serving([program, "-D", "-e", "-f", tmp_path / "sshd_config"], port, tmp_path):
        yield {
            "port": port,
            "login": getpass.getuser(),
            "extra": extra | {"private_key": (tmp_path / "client").read_text()},
        }


def test_ssh_runs_commands_and_sftp_moves_files(pipeline, sshd):
    pipeline.connect("box", "ssh", **sshd)
    pipeline.write("local.txt", "naïve")

    states = pipeline.run(
        """
        from airflow.contrib.hooks.ssh_hook import SSHHook
        from airflow.contrib.operators.sftp_operator import SFTPOperator
        from airflow.contrib.operators.ssh_operator import SSHOperator as OldOperator
        from airflow.providers.sftp.sensors.sftp import SFTPSensor
        from airflow.providers.ssh.operators.ssh import SSHOperator

        REMOTE = f"{HOME}/remote/{{{{ ds }}}}.txt"
        with DAG("pipeline", default_args={"ssh_conn_id": "box"}, **ONCE):
            put = SFTPOperator(
                task_id="put", local_filepath=f"{HOME}/local.txt", remote_filepath=REMOTE,
                create_intermediate_dirs=True,
            )
            wait = SFTPSensor(task_id="wait", sftp_conn_id="box", path=REMOTE, poke_interval=0.2)
            add = OldOperator(task_id="add", command=f"echo ' art' >> {REMOTE} ", timeout=30)
            get = SFTPOperator(
                task_id="get", operation="get", remote_filepath=REMOTE,
                local_filepath=f"{HOME}/back.txt", ssh_hook=SSHHook("box", timeout=5),
                ssh_conn_id=None,
            )
            assert add.cmd_timeout is None
            [put, wait] >> add >> get
            SSHOperator(task_id="say", command="echo {{ ds }}", timeout=60)
            SSHOperator(task_id="fail", command="exit 3", retries=1, retry_delay=0)
        """,
        failing=["fail"],
    )

    assert (pipeline.home / "back.txt").read_text() == "naïve art\n"
    assert base64.b64decode(pipeline.result("say")).endswith(b"2024-01-01\n")
    assert states["fail"] == "failed 2"
    assert "exit status = 3" in pipeline.log("fail")
    assert sshd["extra"]["private_key"].splitlines()[1] not in pipeline.everything_shown()


def test_reports_notifiers_and_alerts_arrive_by_smtp(pipeline, inbox):
    pipeline.write("report.csv", "city\nSão Paulo\n")

    pipeline.run(
        """
        from airflow.operators.email import EmailOperator
        from airflow.providers.smtp.notifications.smtp import SmtpNotifier
        from airflow.providers.smtp.operators.smtp import EmailOperator as ProvidersOperator

        with DAG("pipeline", **ONCE):
            for name, kind in (("ours", EmailOperator), ("theirs", ProvidersOperator)):
                kind(
                    task_id=name, to=f"{name}@example.com", subject="日报 {{ ds }}",
                    html_content="<b>São Paulo</b>", files=[f"{HOME}/report.csv"],
                )
            BashOperator(
                task_id="fail", bash_command="echo the last words; exit 3",
                email="alert@example.com", on_failure_callback=SmtpNotifier(to="note@example.com"),
            )
        """,
        failing=["fail"],
    )

    wait_for(lambda: len(inbox) == 4, "four messages")
    for report in inbox["ours"], inbox["theirs"]:
        assert report["Subject"] == "日报 2024-01-01"
        (attachment,) = report.iter_attachments()
        assert attachment.get_payload(decode=True).decode() == "city\nSão Paulo\n"
    alert = inbox["alert"].get_body().get_content()
    assert "the last words" in alert
    assert "/dags/pipeline/grid?" in alert
    assert "fail" in inbox["note"]["Subject"]
