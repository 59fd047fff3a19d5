"""Drives a server with apache-airflow-client 2.10: python client_tour.py URL USER PASSWORD HOME"""

import sys
import time
from pathlib import Path

from airflow_client.client import ApiClient, Configuration, apis, models
from airflow_client.client.exceptions import NotFoundException

url, username, password, home = sys.argv[1:]
client = ApiClient(Configuration(host=url, username=username, password=password))
dags, runs, tasks = apis.DAGApi(client), apis.DAGRunApi(client), apis.TaskInstanceApi(client)
FIRST, SECOND = (f"scheduled__2024-01-0{day}T00:00:00+00:00" for day in (1, 2))


def end_of(dag_id, run_id):
    while (state := runs.get_dag_run(dag_id, run_id).state.value) in ("queued", "running"):
        time.sleep(0.05)
    return state


def is_gone(get, name):
    try:
        get(name)
    except NotFoundException:
        return True
    return False


def trigger_follow_and_read():
    runs.post_dag_run("manual", models.DAGRun(dag_run_id="tour", conf={"size": 7}))
    assert end_of("manual", "tour") == "success"
    assert "size=7" in tasks.get_log("manual", "tour", "say", 1, full_content=True).content
    assert apis.XComApi(client).get_xcom_entry("manual", "tour", "say", "return_value").value
    assert runs.set_dag_run_note("manual", "tour", models.SetDagRunNote(note="hi")).note == "hi"


def clear_and_mark():
    Path(home, "mended").touch()
    wanted = models.ClearTaskInstances(dry_run=False, reset_dag_runs=True)
    assert len(dags.post_clear_task_instances("sales", wanted).task_instances) == 2
    assert end_of("sales", SECOND) == "success"
    assert tasks.get_task_instance("sales", SECOND, "load").try_number == 3
    change = models.UpdateTaskInstance(dry_run=False, new_state=models.UpdateTaskState("skipped"))
    tasks.patch_task_instance("sales", FIRST, "mark", change)
    assert tasks.get_task_instance("sales", FIRST, "mark").state.value == "skipped"
    runs.clear_dag_run("manual", "tour", models.ClearDagRun(dry_run=False))
    assert end_of("manual", "tour") == "success"


def manage():
    api = apis.VariableApi(client)
    api.post_variables(models.Variable(key="k", value="1"))
    api.patch_variable("k", models.Variable(key="k", value="2"), update_mask=["value"])
    assert (api.get_variable("k").value, api.get_variables().total_entries) == ("2", 1)
    api.delete_variable("k")
    assert is_gone(api.get_variable, "k")
    api = apis.ConnectionApi(client)
    api.post_connection(models.Connection(connection_id="c", conn_type="http", password="x"))
    api.patch_connection("c", models.Connection(connection_id="c", conn_type="http", port=81))
    assert (api.get_connection("c").port, api.get_connections().total_entries) == (81, 1)
    api.delete_connection("c")
    assert is_gone(api.get_connection, "c")
    api = apis.PoolApi(client)
    api.post_pool(models.Pool(name="p", slots=1))
    api.patch_pool("p", models.Pool(name="p", slots=2), update_mask=["slots"])
    assert (api.get_pool("p").slots, api.get_pools().total_entries) == (2, 2)
    api.delete_pool("p")
    assert is_gone(api.get_pool, "p")


def read_the_rest():
    """The client checks the type of every field that it is sent."""
    for dag in dags.get_dags().dags:
        assert dags.get_dag_details(dag.dag_id).timezone == "UTC"
        assert dags.get_tasks(dag.dag_id).tasks and dags.get_dag_source(dag.file_token).content
    assert dags.patch_dag("manual", models.DAG(is_paused=True)).is_paused
    runs.post_dag_run("manual", models.DAGRun(dag_run_id="held"))
    assert tasks.get_task_instances("~", "~").total_entries == 14
    assert tasks.get_task_instance_dependencies("manual", "held", "say").dependencies
    assert tasks.get_task_instance_tries("sales", SECOND, "load").total_entries == 3
    assert tasks.get_task_instances_batch(models.ListTaskInstanceForm(dag_ids=["team"]))
    assert runs.get_dag_runs_batch(models.ListDagRunsForm(states=["success"])).dag_runs
    assert apis.XComApi(client).get_xcom_entries("sales", FIRST, "~").total_entries == 4
    datasets = apis.DatasetApi(client)
    assert datasets.get_dataset("s3://farm/apples").consuming_dags[0].dag_id == "salad"
    assert datasets.get_dag_dataset_queued_events("salad").total_entries == 1
    datasets.create_dataset_event(models.CreateDatasetEvent(dataset_uri="/farm/pears"))
    while not (started := runs.get_dag_runs("salad").dag_runs):
        time.sleep(0.05)
    events = runs.get_upstream_dataset_events("salad", started[0].dag_run_id).dataset_events
    assert [each.created_dagruns[0].dag_id for each in events] == ["salad"] * 3
    assert datasets.get_datasets().total_entries == 2 and datasets.get_dataset_events()
    assert apis.ImportErrorApi(client).get_import_errors().total_entries == 1
    assert apis.EventLogApi(client).get_event_logs(event="trigger").total_entries == 2
    assert apis.DagStatsApi(client).get_dag_stats("sales").dags
    assert apis.ConfigApi(client).get_config().sections
    assert apis.MonitoringApi(client).get_health().scheduler.status.value == "healthy"
    assert apis.MonitoringApi(client).get_version().version


for part in (trigger_follow_and_read, clear_and_mark, manage, read_the_rest):
    part()
