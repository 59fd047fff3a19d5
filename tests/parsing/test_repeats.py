"""Unchanged files are parsed again in shared processes, and none can tell."""

import pytest

from tests.support.waiting import wait_for

FILES = ["a", "b", "c", "d"]


@pytest.fixture
def start(deployment):
    """Each file runs `top_level`, which may set `description`, and notes its process."""
    deployment.env["AIRFLOW__SCHEDULER__MIN_FILE_PROCESS_INTERVAL"] = "1"
    deployment.env["AIRFLOW__SCHEDULER__PARSING_PROCESSES"] = "1"

    def start(top_level=""):
        for name in FILES:
            lines = [f"name, description = {name!r}, 'own'", top_level, "note(name, os.getpid())"]
            lines.append("dag = DAG(name, description=description, schedule=None)")
            deployment.add_dag(name, "\n".join(lines))
        deployment.start()

    return start


def pids_after_rounds(deployment, rounds):
    return [pid for name in FILES for pid in deployment.wait_for_notes(name, rounds)]


def descriptions(deployment):
    return [text for (text,) in deployment.query("SELECT description FROM dag")]


def test_repeats_share_a_process_and_first_parses_do_not(deployment, start):
    start()

    def is_any_shared():
        pids = pids_after_rounds(deployment, 2)
        return len(set(pids)) < len(pids)

    wait_for(is_any_shared, "two parses in one process")
    pids = pids_after_rounds(deployment, 2)
    assert [pids.count(deployment.notes(name)[0]) for name in FILES] == [1] * len(FILES)


def test_a_variable_that_a_local_module_reads_is_seen_to_change(deployment, start):
    deployment.write(
        "dags/team/values.py",
        """
        from airflow.models import Variable
        text = Variable.get("text", "old")
        """,
    )
    start("from team import values; description = values.text")
    pids_after_rounds(deployment, 3)
    deployment.cli("variables", "set", "text", "new")
    wait_for(lambda: descriptions(deployment) == ["new"] * len(FILES), "the new descriptions")


@pytest.mark.parametrize(
    "trace",
    [
        "os.environ['LEFT'] = name",
        "sys.path.append(name)",
        "os.chdir(HOME / 'dags')",
        "kept = open(os.devnull)",
        "import threading; threading.Thread(target=time.sleep, args=[60]).start()",
    ],
)
def test_a_file_that_leaves_a_trace_is_followed_by_no_other(deployment, start, trace):
    start(trace)
    pids = pids_after_rounds(deployment, 3)
    assert len(set(pids)) == len(pids)


@pytest.mark.parametrize("harm", ["description = 'disturbed'", "1 / 0", "os._exit(1)"])
def test_what_one_file_does_to_another_is_never_stored(deployment, start, harm):
    start(f"if hasattr(DAG, 'patched'): note('harm'); {harm}\nDAG.patched = True")
    deployment.wait_for_notes("harm")
    pids_after_rounds(deployment, len(deployment.notes("a")) + 3)
    assert descriptions(deployment) == ["own"] * len(FILES)
    assert deployment.query("SELECT count(*) FROM dag_version") == [(len(FILES),)]
    assert "cannot be loaded" not in (deployment.home / "services.out").read_text()
