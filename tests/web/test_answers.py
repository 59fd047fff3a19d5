import json

from airflow_lite.core.codec import to_json
from airflow_lite.core.input_requests import INPUT_TRIGGER, InputRequest, Person
from airflow_lite.core.launch import Deferral
from airflow_lite.core.spec import ParamSpec
from tests.support.simulation import dag, task
from tests.web.visiting import hidden_value, words

FORM = "/dags/dag/answer?run_id=r&task_id=ask"


def test_only_an_assigned_user_who_may_edit_answers_and_only_once(site, admin):
    request = InputRequest(
        subject="Ship <b>it</b>?",
        options=("Yes", "No"),
        params={"boxes": ParamSpec(1, schema={"type": "integer", "maximum": 5})},
        assigned_users=(Person("1", "Admin"),),
    )
    arguments = json.dumps({"request": to_json(request).decode()})
    site.sim.define(dag(task("ask")))
    site.sim.trigger(run_id="r")
    site.sim.settle()
    site.sim.end("ask", "deferred", deferral=Deferral(INPUT_TRIGGER, arguments, "go_on", "{}"))
    assert "Ship <b>it</b>?" in admin.read("/required_actions")

    answer = {"asking": hidden_value(admin.get(FORM), "asking"), "option": "Yes", "param.boxes": 3}
    assert site.visitor("Viewer").post(FORM, **answer).status_code == 403
    assert "Only Admin may answer" in words(site.visitor("User").post(FORM, **answer))
    assert "greater than the maximum" in words(admin.post(FORM, **answer | {"param.boxes": 9}))
    assert "asked anew" in words(admin.post(FORM, **answer | {"asking": "0.0"}))
    admin.submit(FORM, **answer)
    assert admin.post(FORM, **answer).status_code == 404

    assert site.sim.settle() == ["ask"]
    (launch,) = site.sim.running.values()
    given = json.loads(json.loads(launch.deferral.event))
    assert (given["chosen_options"], given["params_input"]) == (["Yes"], {"boxes": 3})
