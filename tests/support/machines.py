"""Several homes on one database. They share no lock, doorbell or log, as machines do not."""

from contextlib import suppress

import psutil
from cryptography.fernet import Fernet

from airflow_lite.store import jobs, workers
from tests.support.deployment import Deployment
from tests.support.waiting import wait_for


class Machines:
    def __init__(self, folder, url):
        self._folder, self._url = folder, url
        self._all, self._dags = [], {}
        self.settings = {
            "core__fernet_key": Fernet.generate_key().decode(),
            "webserver__secret_key": "the same everywhere",
            "logging__worker_log_server_host": "127.0.0.1",
            "logging__worker_log_server_port": 0,
        }
        """For machines that are added from now on."""

    def add(self, **settings):
        machine = Deployment(self._folder / f"machine{len(self._all)}", self._url)
        for name, value in (self.settings | settings).items():
            machine.env[f"AIRFLOW__{name.upper()}"] = str(value)
        for name, body in self._dags.items():
            machine.add_dag(name, body)
        self._all.append(machine)
        return machine

    def add_dag(self, name, body):
        self._dags[name] = body
        for machine in self._all:
            machine.add_dag(name, body)

    def notes(self, name):
        return [note for machine in self._all for note in machine.notes(name)]

    def close(self):
        for machine in self._all:
            machine.close()


def job_of(machine, job_type):
    """Return the row of a machine's newest live job of a type, once there is one."""

    def newest():
        with machine.store.reading() as db:
            rows = jobs.living(machine.store, db, job_type)
        return max((r for r in rows if jobs.is_here(machine.store, r)), default=None)

    return wait_for(newest, f"a {job_type}")


def supervisor_of(machine):
    return psutil.Process(job_of(machine, jobs.SUPERVISOR).pid)


def leader_pid(machine):
    with machine.store.reading() as db:
        row = jobs.live_leader(machine.store, db)
    return row and row.pid


def workers_of(machine):
    with machine.store.reading() as db:
        return workers.all_workers(machine.store, db)


def is_running(pid):
    with suppress(psutil.NoSuchProcess):
        return psutil.Process(int(pid)).status() != psutil.STATUS_ZOMBIE
    return False
