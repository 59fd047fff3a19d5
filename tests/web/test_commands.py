"""`standalone`, `webserver`, `users` and `roles`, as real processes."""

import json
import re
import signal
import socket

import psutil
import pytest

from airflow_lite.web.auth.credentials import authenticate
from tests.support.waiting import is_listening, wait_for


def start_standalone(deployment):
    process = deployment.start("standalone", "-p", "0")
    output = deployment.home / "services.out"
    found = wait_for(lambda: re.search(r":(\d+)/\n.*password: (\w+)", output.read_text()))
    wait_for(lambda: "Scheduling" in output.read_text(), "the scheduler")
    return process, int(found[1]), found[2]


def test_standalone_prints_how_to_sign_in_and_stops_cleanly(deployment):
    process, port, password = start_standalone(deployment)
    assert authenticate(deployment.store, "admin", password, "test").roles == ("Admin",)
    listening = {c.laddr for p in deployment.processes() for c in p.net_connections("tcp")}
    assert listening == {("127.0.0.1", port)}
    process.send_signal(signal.SIGTERM)
    assert process.wait() == 0
    wait_for(lambda: not deployment.processes(), "every process to end")


@pytest.mark.parametrize("victim", ["scheduler", "webserver"])
def test_standalone_fails_if_a_part_dies(deployment, victim):
    process, port, _ = start_standalone(deployment)
    next(c for c in psutil.Process(process.pid).children() if victim in c.cmdline()).kill()
    assert process.wait() == 1
    assert f"The {victim} has ended" in (deployment.home / "services.out").read_text()
    wait_for(lambda: not is_listening(port), "the port to be free")


def test_a_port_that_is_taken_is_one_clear_error(deployment):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = deployment.cli("webserver", "-p", str(taken.getsockname()[1]), check=False)
    assert done.returncode == 1
    assert "Address already in use. Choose another with --port." in done.stderr


def test_users_and_roles_are_managed_with_airflows_flags(deployment):
    def run(line, **options):
        return deployment.cli(*line.split(), **options)

    roles, users = deployment.home / "roles.json", deployment.home / "users.json"
    create = "-u ada -f Ada -l L -e ada@example.com -p first --role"
    assert "Did you mean 'Admin'?" in run(f"users create {create} admn", check=False).stderr
    run(f"create_user {create} Viewer")
    run("roles create team")
    run("roles add-perms team -a can_read -a can_edit -r DAG:etl")
    run("users add-role -e ada@example.com -r team")
    run("users reset-password -u ada -p second")
    assert authenticate(deployment.store, "ada", "second", "test").roles == ("Viewer", "team")
    for line in (f"roles export {roles}", f"users export {users}", "roles delete team"):
        run(line)
    assert json.loads(run("users list -o json").stdout)[0]["roles"] == ["Viewer"]
    for file in (roles, users):  # As Notepad saves them.
        file.write_text(file.read_text(), encoding="utf-8-sig")
    run(f"roles import {roles}")
    run(f"users import {users}")
    assert authenticate(deployment.store, "ada", "second", "test").roles == ("Viewer", "team")
    granted = {"name": "team", "resource": "DAG:etl", "action": "can_edit,can_read"}
    assert granted in json.loads(run("roles list -p -o json").stdout)
