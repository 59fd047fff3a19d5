"""The small tools under airflow.utils and airflow.io."""

import os
import pickle
import subprocess
import sys
from datetime import UTC, datetime, timedelta

import pytest
from airflow.exceptions import AirflowException
from airflow.io.path import ObjectStoragePath
from airflow.security.kerberos import renew_from_kt
from airflow.serialization.serde import deserialize, serialize
from airflow.utils import dates, helpers
from airflow.utils.process_utils import patch_environ
from airflow.utils.python_virtualenv import write_python_script

DAY = datetime(2024, 1, 1, tzinfo=UTC)


def test_a_date_range_steps_by_cron_or_backwards():
    monthly = dates.date_range(DAY, DAY.replace(month=3), delta="0 0 1 * *")
    assert [date.month for date in monthly] == [1, 2, 3]
    assert dates.date_range(DAY, num=-2, delta=timedelta(1)) == [DAY - timedelta(1), DAY]


def test_round_time_goes_to_the_nearest_step():
    assert dates.round_time(DAY.replace(hour=13), timedelta(1), DAY) == DAY + timedelta(1)


def test_dicts_are_pruned_and_merged_at_every_depth():
    assert helpers.prune_dict({"a": [0, None], "b": None}) == {"a": [0]}
    assert helpers.prune_dict({"a": [0, None], "b": 1}, "truthy") == {"b": 1}
    assert helpers.merge_dicts({"a": {"x": 1}}, {"a": {"y": 2}}) == {"a": {"x": 1, "y": 2}}


def test_patch_environ_puts_things_back():
    with patch_environ({"ONLY_FOR_A_MOMENT": "1"}):
        assert os.environ["ONLY_FOR_A_MOMENT"] == "1"
    assert "ONLY_FOR_A_MOMENT" not in os.environ


def test_an_object_storage_path_is_copied_between_stores_and_passed_on(tmp_path):
    folder = ObjectStoragePath(f"file://{tmp_path}")
    (folder / "a.txt").write_text("text")
    target = ObjectStoragePath("memory://login@bucket/b.txt")
    (folder / "a.txt").move(target)
    passed_on = deserialize(serialize(target))
    assert (passed_on.read_text(), passed_on.conn_id, passed_on.name) == ("text", "login", "b.txt")
    assert list(folder.iterdir()) == []


def test_the_script_for_a_container_calls_the_function(tmp_path):
    script, given, returned = (tmp_path / name for name in ("script.py", "in", "out"))
    about = {"python_callable": "add", "python_callable_source": "def add(a, b): return {a + b}"}
    write_python_script(about | {"pickling_library": "pickle", "op_args": [1]}, script)
    given.write_bytes(pickle.dumps({"args": [1], "kwargs": {"b": 2}}))
    subprocess.run([sys.executable, script, given, returned], check=True)
    assert pickle.loads(returned.read_bytes()) == {3}


def test_a_failing_kinit_is_reported(monkeypatch):
    monkeypatch.setenv("AIRFLOW__KERBEROS__KINIT_PATH", "false")
    assert renew_from_kt("etl", "etl.keytab", exit_on_fail=False) == 1
    with pytest.raises(AirflowException, match=r"etl\.keytab"):
        renew_from_kt("etl", "etl.keytab")
