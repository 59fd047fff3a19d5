"""Random DAG files with retries, pools, branches, mapping and sensors."""

from datetime import date, timedelta

FIRST_DAY = date(2000, 1, 1)
TASKS_PER_DAG = 10

HEADER = """
import witness
from airflow.operators.python import BranchPythonOperator
from airflow.sensors.python import PythonSensor

{top_level}
with DAG(
    {dag_id!r},
    schedule="@daily",
    start_date=datetime.fromisoformat("{first}"),
    end_date=datetime.fromisoformat("{last}"),
    max_active_runs={max_active_runs},
    default_args={{"retry_delay": 0.05, "on_failure_callback": witness.called_back}},
):
"""
WORK = "python_callable=witness.work"


def random_dag(chance, dag_id, days):
    parents = {0: []}
    for number in range(1, TASKS_PER_DAG):
        parents[number] = chance.sample(range(number), min(number, chance.randint(1, 2)))
    lines = []
    for number, upstream in parents.items():
        children = [f"t{child}" for child, above in parents.items() if number in above]
        lines.append(f"t{number} = {_operator(chance, number, children)}")
        lines += [f"t{parent} >> t{number}" for parent in upstream]
    header = HEADER.format(
        dag_id=dag_id,
        top_level=chance.choice(["", "Variable.get('absent', None)"]),
        first=FIRST_DAY,
        last=FIRST_DAY + timedelta(days - 1),
        max_active_runs=chance.randint(1, 4),
    )
    return header + "".join(f"    {line}\n" for line in lines)


def _operator(chance, number, children):
    rule = chance.choice(["all_success", "none_failed", "none_failed", "all_done", "all_done"])
    pool = chance.choice(["narrow", "default_pool", "default_pool"])
    shared = f"task_id='t{number}', retries={chance.randint(0, 3)}, {pool=}, trigger_rule={rule!r}"
    kind = chance.choice(["plain", "plain", "plain", "branch", "mapped", "sensor"])
    if kind == "branch" and children:
        chosen = children[1:] or children
        return f"BranchPythonOperator({shared}, {WORK}, op_kwargs={{'result': {chosen}}})"
    if kind == "mapped":
        inputs = [{"result": index} for index in range(chance.randint(2, 4))]
        source = f"task(lambda: {inputs}, task_id='inputs{number}', retries=9)()"
        return f"PythonOperator.partial({shared}, {WORK}).expand(op_kwargs={source})"
    if kind == "sensor":
        options = "python_callable=witness.poke, mode='reschedule', poke_interval=0.05"
        return f"PythonSensor({shared}, {options})"
    return f"PythonOperator({shared}, {WORK}, op_kwargs={{'result': {number}}})"
