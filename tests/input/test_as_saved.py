"""A deployment whose files were all saved on Windows, and run in an ASCII locale."""

import io
import json

import pytest

from airflow_lite.compat.file_secrets import LocalFilesystemBackend
from airflow_lite.config.ignore import is_ignored, rules_in
from airflow_lite.sdk.exceptions import AirflowConfigException
from tests.support.deployment import PREAMBLE
from tests.support.simulation import Simulation
from tests.web.visiting import Site, words

TEXT = "Zoë 数据 100% #1"
DAG_FILE = f"""
from airflow.configuration import conf
from airflow.hooks.base import BaseHook

with DAG("d", schedule=None):
    BashOperator(task_id="script", bash_command="script.sh")
    BashOperator(task_id="old_encoding", bash_command="latin.sh")
    task(lambda: "{TEXT}", task_id="source")()
    task(lambda: conf.get("shop", "name"), task_id="setting")()
    task(lambda: Variable.get("name"), task_id="variable")()
    task(lambda: BaseHook.get_connection("db").login, task_id="connection")()
    task(lambda params: params["name"], task_id="conf")()
"""
FILES = {
    "airflow.cfg": f"[Core]\nParallelism = 4 \n\n[shop]\nname = {TEXT}\n",
    "dags/.airflowignore": "old_\n",
    "dags/old_one.py": "airflow dag (",
    "dags/d.py": PREAMBLE + DAG_FILE,
    "dags/script.sh": "set -e\necho 'Zoë 数据' \\\n  '100% #1'\n",
    "variables.json": json.dumps({"name": TEXT}, indent=2, ensure_ascii=False),
    "connections.yaml": f"db:\n  conn_type: Postgres\n  login: '{TEXT}'\n",
}


def as_windows_saves(text, encoding="utf-8-sig"):
    return text.replace("\n", "\r\n").encode(encoding)


def test_every_file_gives_what_a_clean_one_would(deployment):
    home = deployment.home
    deployment.env |= {"LC_ALL": "C", "PYTHONUTF8": "0"}
    for name, text in FILES.items():
        (home / name).write_bytes(as_windows_saves(text))
    (home / "dags/latin.sh").write_bytes("echo Zoë".encode("cp1252"))
    deployment.cli("variables", "import", home / "variables.json")
    deployment.cli("connections", "import", home / "connections.yaml")
    deployment.cli("dags", "trigger", "d", "-c", json.dumps({"name": TEXT}), "-e", " 2024/1/31 ")
    deployment.start()

    deployment.wait_for_runs("d")

    returned = {t: json.loads(v) for t, v in deployment.query("SELECT task_id, value FROM xcom")}
    [(error,)] = deployment.query("SELECT error FROM task_instance WHERE task_id = 'old_encoding'")
    assert "'latin.sh' is not UTF-8" in error
    tasks = ("script", "source", "setting", "variable", "connection", "conf")
    assert returned == dict.fromkeys(tasks, TEXT), deployment.log_of("d", "script")
    assert deployment.query("SELECT filename FROM import_error") == []
    assert deployment.query("SELECT conn_type FROM connection") == [("postgres",)]
    assert TEXT in deployment.cli("variables", "get", "name").stdout


@pytest.mark.parametrize(
    ("data", "shown"),
    [
        (as_windows_saves(FILES["variables.json"]), TEXT),
        (as_windows_saves(FILES["variables.json"], "utf-16"), TEXT),
        ('{"name": "Zoë"}'.encode("cp1252"), "not UTF-8"),
        (b'{"name": 1, "name": 2}', "'name' is given twice"),
    ],
    ids=["utf-8", "utf-16", "cp1252", "repeated"],
)
def test_the_page_reads_a_file_as_the_command_does(tmp_path, data, shown):
    sim = Simulation(tmp_path, f"sqlite:///{tmp_path}/airflow.db")
    admin = Site(sim).visitor("Admin")
    response = admin.post("/variable/import", file=(io.BytesIO(data), "variables.json"))
    assert shown in words(response) + admin.read("/variable/list/")
    sim.close()


@pytest.mark.parametrize(
    ("data", "warning"),
    [("old_*\n".encode("utf-16"), "not UTF-8"), (b"old\\\n", "is not a pattern")],
)
def test_an_ignore_file_that_cannot_work_is_warned_of(tmp_path, caplog, data, warning):
    (tmp_path / ".airflowignore").write_bytes(data)
    assert not is_ignored(f"{tmp_path}/new.py", rules_in(str(tmp_path), str(tmp_path), "glob"))
    assert warning in caplog.text


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("variables.JSON", FILES["variables.json"]),
        ("variables.yaml", f"name: '{TEXT}'\n"),
        ("variables.env", f"name = {TEXT}\n"),
    ],
)
def test_a_file_of_secrets_is_read_as_saved_or_refused_for_its_encoding(tmp_path, name, text):
    (path := tmp_path / name).write_bytes(as_windows_saves(text))
    assert LocalFilesystemBackend(str(path)).get_variable("name") == TEXT
    path.write_bytes(text.encode("cp1252", "replace"))
    with pytest.raises(AirflowConfigException, match="must be UTF-8"):
        LocalFilesystemBackend(str(path)).get_variable("name")
