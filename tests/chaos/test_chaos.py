import pytest

from airflow_lite.store import interventions
from tests.chaos import chaos, faults


@pytest.mark.parametrize("on", ["sqlite", "postgres", "celery"])
def test_the_promises_hold_under_faults(tmp_path, on):
    report = chaos.run(tmp_path / "home", on, seed=1, fault_count=20, task_count=400)
    assert report.violations == []
    assert report.launches > 200


def test_a_planted_bug_is_found(tmp_path, monkeypatch):
    """A clear that forgets a running process lets a second one start beside it."""
    monkeypatch.setattr(interventions, "_has_process", lambda _: False)
    monkeypatch.setattr(faults.Faults, "inject", _clear_only)
    assert chaos.run(tmp_path / "home", "sqlite", seed=1, fault_count=40, task_count=300).violations


def _clear_only(self):
    self._clear()
    self.counts["clear"] += 1
