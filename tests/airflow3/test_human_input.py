import json

import pytest

from airflow_lite.core.errors import Conflict
from airflow_lite.operations.input_requests import give_answer, open_requests
from tests.support.waiting import wait_for

IMPORTS = """
from airflow.providers.standard.operators.hitl import *
from airflow.sdk import Param
"""


def waiting(deployment, count):
    def found():
        asked = {each.instance.task_id: each for each in open_requests(deployment.store)}
        return len(asked) == count and asked

    return wait_for(found, f"{count} tasks to ask")


def test_operators_wait_for_answers_through_a_restart_and_follow_them(deployment):
    deployment.add_dag(
        "review",
        IMPORTS
        + """
with DAG("review", **ONCE):
    def bash(name):
        return BashOperator(task_id=name, bash_command="true")

    params = {"n": Param(type="integer")}
    form = HITLEntryOperator(task_id="form", subject="{{ ds }}", params=params)
    ApprovalOperator(task_id="approve", subject="Go?") >> bash("approved")
    HITLBranchOperator(
        task_id="pick", subject="Which?", options=["L", "right"], options_mapping={"L": "left"}
    ) >> [bash("left"), bash("right")]
    late = dict(subject="Late", options=["a", "b"], response_timeout=timedelta(seconds=0.1))
    HITLOperator(task_id="unanswered", **late)

    @task
    def report(*answers):
        note("answers", [(a["chosen_options"], a["params_input"]) for a in answers])

    report(form.output, HITLOperator(task_id="by_default", defaults="b", **late).output)
""",
    )
    scheduler = deployment.start()
    wait_for(lambda: deployment.task_states("review").get("unanswered") == "failed 1")
    asked = waiting(deployment, 3)
    scheduler.kill()
    listed = json.loads(deployment.cli("tasks", "questions", "-o", "json").stdout)
    assert {row["subject"] for row in listed} == {"2024-01-01", "Go?", "Which?"}

    answer = ("tasks", "answer", "review", "form", "2024-01-01")
    for wrong, message in (
        (["Ok"], "Did you mean 'OK'?"),
        (["OK"], "'n' has no default"),
        (["OK", "--params", '{"n": "x"}'], "'n' is not valid"),
    ):
        assert message in deployment.cli(*answer, *wrong, check=False).stderr
    deployment.cli(*answer, "OK", "--params", '{"n": 7}')
    give_answer(deployment.store, asked["approve"], ["Reject"], {}, by="ann")
    give_answer(deployment.store, asked["pick"], ["L"], {}, by="ann")
    with pytest.raises(Conflict):
        give_answer(deployment.store, asked["pick"], ["right"], {}, by="bob")

    deployment.start()
    deployment.wait_for_runs("review")
    states = deployment.task_states("review")
    assert [states[name] for name in ("approve", "approved", "left", "right")] == [
        *("success 1", "skipped 0", "success 1", "skipped 0")
    ]
    assert deployment.notes("answers") == ["[(['OK'], {'n': 7}), (['b'], {})]"]


def test_a_function_runs_again_after_each_answer_and_is_not_asked_twice(deployment):
    deployment.add_dag(
        "asks",
        IMPORTS
        + """
with DAG("asks", **ONCE):
    @task
    def ask():
        note("starts")
        answers = [request_input(subject=s, options=["yes", "no"]) for s in ("First", "Second")]
        note("answers", [(a["chosen_options"], a["responded_by_user"]["name"]) for a in answers])

    ask()
""",
    )
    deployment.start()
    for subject, option in (("First", "yes"), ("Second", "no")):
        asked = waiting(deployment, 1)["ask"]
        assert asked.request.subject == subject
        give_answer(deployment.store, asked, [option], {}, by="ann")
    assert deployment.wait_for_runs("asks") == ["success"]
    assert deployment.notes("answers") == ["[(['yes'], 'ann'), (['no'], 'ann')]"]
    assert (len(deployment.notes("starts")), deployment.task_states("asks")) == (
        3,
        {"ask": "success 1"},
    )
