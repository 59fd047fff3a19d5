"""Random histories of results, clears, marks, restarts and clock jumps keep the promises."""

import tempfile
from collections import Counter
from datetime import timedelta
from pathlib import Path

import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from airflow_lite.core.admission import Capacity
from airflow_lite.core.spec import Length
from airflow_lite.core.states import FINISHED
from airflow_lite.core.trigger_rules import RULES
from airflow_lite.operations import dags
from airflow_lite.store import instances, interventions
from tests.support.simulation import Simulation, dag, daily, day, task

NAMES = "abcd"
POOL_SLOTS, PARALLELISM, MAX_ACTIVE_RUNS, LAST_DAY = 2, 3, 2, 3


@st.composite
def dag_specs(draw):
    tasks = []
    for position, name in enumerate(NAMES):
        children = [child for child in NAMES[position + 1 :] if draw(st.booleans())]
        over = [Length("output", task_id=t.task_id) for t in tasks if name in t.downstream]
        fields = {
            "trigger_rule": st.sampled_from(["all_success", *sorted(RULES)]),
            "retries": st.integers(0, 1),
            "pool": st.sampled_from(["narrow", "default_pool"]),
            "pool_slots": st.integers(1, 2),
            "is_noop": st.sampled_from([False, False, True]),
            "depends_on_past": st.sampled_from([False, False, True]),
            "expansion": st.sampled_from([None, None, Length("literal", 2), *over]),
        }
        tasks.append(task(name, *children, **draw(st.fixed_dictionaries(fields))))
    return dag(*tasks, max_active_runs=MAX_ACTIVE_RUNS, **daily(LAST_DAY))


class Deployment(RuleBasedStateMachine):
    def __init__(self, new_database):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        url = new_database() if new_database else f"sqlite:///{self.folder.name}/airflow.db"
        self.sim = Simulation(Path(self.folder.name), url, PARALLELISM)
        self.sim.set_pool("narrow", POOL_SLOTS)
        self.sim.now = day(3)
        self.claimed, self.ended_tries = set(), {}

    @initialize(spec=dag_specs())
    def define(self, spec):
        self.sim.define(spec)
        self.deliver()

    @rule(spec=dag_specs())
    def edit_the_dag(self, spec):
        self.sim.define(spec)

    @rule()
    def step(self):
        self.sim.step()

    @rule()
    def deliver(self):
        """Every ticket ever made is delivered again."""
        self.sim.plan()
        for launch in self.sim.claim(self.sim.tickets):
            assert launch.token not in self.claimed, "a launch started twice"
            self.claimed.add(launch.token)

    @precondition(lambda self: self.sim.running)
    @rule(
        data=st.data(),
        state=st.sampled_from(["success", "success", "error", "skipped", "up_for_reschedule"]),
        length=st.integers(0, 2),
    )
    def end_a_launch(self, data, state, length):
        position = data.draw(st.integers(0, len(self.sim.running) - 1))
        token = list(self.sim.running)[position]
        self.sim.report(token, state, output_length=length, resume_at=self.sim.now)
        self.deliver()

    @rule(name=st.sampled_from(NAMES), downstream=st.booleans(), latest=st.integers(1, LAST_DAY))
    def clear(self, name, downstream, latest):
        self.sim.clear(name, downstream=downstream, latest=day(latest))

    @rule(name=st.sampled_from(NAMES), state=st.sampled_from(["success", "failed"]))
    def mark(self, name, state):
        self.sim.mark(state, name)

    @rule(is_paused=st.booleans())
    def pause(self, is_paused):
        dags.set_paused(self.sim.store, ["dag"], is_paused, by="test")

    @rule(minutes=st.sampled_from([-600, -1, 1, 6, 1440]))
    def jump_the_clock(self, minutes):
        self.sim.now += timedelta(minutes=minutes)

    @rule()
    def restart_the_scheduler(self):
        self.sim.restart_scheduler()

    @invariant()
    def limits_hold_and_no_instance_runs_twice(self):
        running = [launch.instance for launch in self.sim.running.values()]
        assert len({instance.id for instance in running}) == len(running), "two at once"
        assert len(running) <= PARALLELISM
        assert sum(i.pool_slots for i in running if i.pool == "narrow") <= POOL_SLOTS, (
            "pool exceeded"
        )
        assert Counter(self.sim.run_states())["running"] <= MAX_ACTIVE_RUNS

    @invariant()
    def ended_tries_never_change(self):
        with self.sim.store.reading() as db:
            stored = {
                (instance.id, each.try_number): each
                for instance in self.sim.instances()
                if instance.try_number
                for each in reversed(instances.tries(db, instance.id))
            }
        assert self.ended_tries.items() <= stored.items()
        live = {launch.instance.id for launch in self.sim.running.values()}
        self.ended_tries |= {
            key: each
            for key, each in stored.items()
            if each.state in FINISHED and key[0] not in live
        }

    def teardown(self):
        try:
            if self.sim.planner.board.dags:
                self.everything_reaches_its_end()
        finally:
            self.sim.close()
            self.folder.cleanup()

    def everything_reaches_its_end(self):
        self.pause(False)
        self.sim.now = max(self.sim.now, day(LAST_DAY)) + timedelta(days=30)
        for _ in range(2 * LAST_DAY):
            self.sim.succeed_with_everything()
            if blockers := [
                i for i in self.sim.instances() if i.state in ("failed", "upstream_failed")
            ]:
                with self.sim.store.planning() as db:  # They may hold up depends_on_past for good.
                    interventions.mark(db, [i.id for i in blockers], "success", self.sim.now)
                self.sim.restart_scheduler()
        assert [run.execution_date for run in self.sim.runs()] == [
            day(n + 1) for n in range(LAST_DAY)
        ]
        assert set(self.sim.run_states()) <= {"success", "failed"}
        assert all(instance.state in FINISHED for instance in self.sim.instances())


def explore(examples, new_database=None, phases=(Phase.generate, Phase.shrink)):
    limits = settings(
        max_examples=examples,
        stateful_step_count=30,
        derandomize=True,
        deadline=None,
        phases=phases,
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(lambda: Deployment(new_database), settings=limits)


def test_promises_hold_on_sqlite():
    explore(25)


def test_promises_hold_on_postgresql(postgres):
    explore(8, postgres.new_database)


@pytest.mark.slow
@pytest.mark.timeout(3600)
def test_promises_hold_over_many_histories():
    explore(1000)


@pytest.mark.parametrize(
    ("target", "name", "bug", "message"),
    [
        (Capacity, "_pool_obstacle", lambda *_: None, "pool exceeded"),
        (interventions, "_has_process", lambda _: False, "two at once|exceeded|<="),
    ],
)
def test_a_planted_bug_is_found(monkeypatch, target, name, bug, message):
    monkeypatch.setattr(target, name, bug)
    with pytest.raises(AssertionError, match=message):
        explore(100, phases=[Phase.generate])
