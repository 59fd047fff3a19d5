import shlex

import pytest

from airflow_lite.cli import legacy
from airflow_lite.cli.reference import leaves
from airflow_lite.cli.spelling import options_by_name, respell

COMMANDS = dict(leaves())


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("list_dags -sd /x", "dags list --subdir /x"),
        ("list_dags -r", "dags report"),
        ("test d t 20200101 -tp {} -dr", "tasks test d t 20200101 --task-params {} --dry-run"),
        ("clear d --no_confirm -dx", "tasks clear d --yes -R"),
        ("clear d -c -sd=/x", "tasks clear d --yes --subdir /x"),
        ("trigger_dag d -c {}", "dags trigger d -c {}"),
        ("variables --get k -j -d none", "variables get k -j -d none"),
        ("variables -d none --get=k", "variables get -d none k"),
        ("variables -s k -x", "variables set k -x"),
        ("variables", "variables list"),
        ("variables get -d x k", "variables get -d x k"),
        ("variables --help", "variables --help"),
        ("pool -s etl 3 Loads", "pools set etl 3 Loads"),
        ("pool -i pools.json", "pools import pools.json"),
        ("connections -a --conn_id c --conn_uri a://b", "connections add c --conn_uri a://b"),
        ("connections --conn_id=c --delete", "connections delete c"),
        ("backfill create --dag-id d --from-date 1 --to-date 2", "dags backfill d -s 1 -e 2"),
        ("backfill create -s 1", "dags backfill create -s 1"),
    ],
)
def test_other_versions_spellings_become_todays(typed, meant):
    assert legacy.translate(shlex.split(typed)) == shlex.split(meant)


@pytest.mark.parametrize("name", legacy.SPELLINGS)
def test_every_old_spelling_leads_to_a_command_and_its_flags(name):
    spelling = legacy.SPELLINGS[name]
    for target in set(spelling.actions.values()) or {spelling.command}:
        assert set(spelling.flags.values()) - {""} <= options_by_name(COMMANDS[target]).keys()


@pytest.mark.parametrize(
    ("command", "typed", "meant"),
    [
        ("tasks clear", "d --start_date 1 --end=2", "d --start-date 1 --end-date=2"),
        ("tasks clear", "d --only", "d --only"),
        ("variables set", "k '-Dx=1 -Dy=2'", "-- k '-Dx=1 -Dy=2'"),
        ("variables set", "k v '--desc=a b'", "k v '--description=a b'"),
        ("tasks clear", "d -yt --start", "d -yt --start"),
        ("pools set", "p -1 text --include", "--include-deferred -- p -1 text"),
        ("variables set", "k '-Xmx1g -Xms1g'", "-- k '-Xmx1g -Xms1g'"),
        ("variables set", "k -- --desc", "k -- --desc"),
        ("variables get", "k -d -5", "k -d -5"),
    ],
)
def test_what_argparse_allows_is_accepted(command, typed, meant):
    assert respell(COMMANDS[command], shlex.split(typed)) == shlex.split(meant)
