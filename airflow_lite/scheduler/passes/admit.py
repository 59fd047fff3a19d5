"""Queues scheduled task instances, as far as pools and limits allow."""

from airflow_lite.core.states import TaskState
from airflow_lite.executors.base import Ticket, TicketKey
from airflow_lite.scheduler.step import Step
from airflow_lite.store import instances, launches, pools


def admit_tasks(step: Step) -> None:
    if not step.board.ready:
        return
    for run, instance in step.board.ready.admit(pools.capacity(step.db, step.parallelism)):
        record, graph = run.record, run.progress.graph
        task, token = graph.tasks[instance.task_id], launches.new_token()
        queue = task.retry_queue if instance.try_number and task.retry_queue else task.queue
        step.move(
            run,
            instance,
            TaskState.QUEUED,
            token=token,
            job_id=step.job_id,
            queued_dttm=step.now,
            max_tries=instance.max_tries if instance.try_number else task.retries,
            **instances.placement(record, graph, task.task_id, instance.try_number)
            | {"queue": queue},
        )
        key = TicketKey(
            record.dag_id, task.task_id, record.run_id, instance.try_number + 1, instance.map_index
        )
        step.tickets.append(Ticket(token, key, queue, task.executor_config))
