"""Jobs that outlive a try, and triggers that a task starts from."""

_JOBS = """
from airflow.sdk import BaseOperator, ResumableJobMixin

class Job(ResumableJobMixin, BaseOperator):
    def execute(self, context):
        return self.execute_resumable(context)

    def submit_job(self, context):
        note(self.task_id, "submit")
        return f"job{context['ti'].try_number}"

    def get_job_status(self, external_id, context):
        return self.task_id

    def is_job_active(self, status):
        return status in ("running", "forgetful")

    def is_job_succeeded(self, status):
        return status == "done"

    def poll_until_complete(self, external_id, context):
        note(self.task_id, f"poll {external_id}")
        if context["ti"].try_number == 1:
            os.kill(os.getpid(), signal.SIGKILL)

    def get_job_result(self, external_id, context):
        note(self.task_id, f"result {external_id}")

with DAG("jobs", default_args={"retries": 1, "retry_delay": 0}, **ONCE):
    for status in ("running", "done", "failed"):
        Job(task_id=status)
    Job(task_id="forgetful", default_args={"durable": False})
"""


def test_a_retry_submits_again_only_if_the_job_has_failed_and_a_clear_always(deployment):
    deployment.add_dag("jobs", _JOBS)
    deployment.start()

    assert deployment.wait_for_runs("jobs") == ["success"]
    first, afresh = ["submit", "poll job1"], ["submit", "poll job2", "result job2"]
    assert deployment.notes("running") == [*first, "poll job1", "result job1"]
    assert deployment.notes("done") == [*first, "result job1"]
    assert deployment.notes("failed") == deployment.notes("forgetful") == [*first, *afresh]

    deployment.cli("tasks", "clear", "jobs", "--task-regex", "done", "--yes")

    assert deployment.wait_for_notes("done", 6)[3:] == ["submit", "poll job3", "result job3"]


def test_a_trigger_gets_those_arguments_rendered_that_are_template_fields(deployment):
    deployment.write(
        "dags/echoing.py",
        """
        from airflow.triggers.base import BaseTrigger, TriggerEvent

        class Echo(BaseTrigger):
            def __init__(self, text, other):
                self.text, self.other = text, other

            def serialize(self):
                return "echoing.Echo", {"text": self.text, "other": self.other}

            async def run(self):
                yield TriggerEvent(f"{self.task_id} {self.text} {self.other}")
        """,
    )
    deployment.add_dag(
        "echo",
        """
        from airflow.sdk import BaseOperator
        from airflow.triggers.base import StartTriggerArgs

        class Echoed(BaseOperator):
            template_fields, template_ext, start_from_trigger = ["text"], [".txt"], True

            def __init__(self, text, **kwargs):
                super().__init__(**kwargs)
                self.text, arguments = text, {"text": text, "other": "{{ ds }}"}
                self.start_trigger_args = StartTriggerArgs("echoing.Echo", "done", arguments)

            def done(self, context, event):
                note("heard", event)

        with DAG("echo", **ONCE):
            Echoed(task_id="plain", text="{{ ds }}")
            Echoed(task_id="file", text="text.txt")
            Echoed(task_id="output", text=task(lambda: "{{ 1 }}", task_id="one")())
            Echoed.partial(task_id="mapped").expand(text=task(lambda: ["{{ 2 }}"], task_id="all")())
        """,
    )
    deployment.write("dags/text.txt", "{{ ds_nodash }}")
    deployment.start()

    assert deployment.wait_for_runs("echo") == ["success"]
    assert sorted(deployment.notes("heard")) == [
        "file 20240101 {{ ds }}",
        "mapped {{ 2 }} {{ ds }}",
        "output {{ 1 }} {{ ds }}",
        "plain 2024-01-01 {{ ds }}",
    ]
