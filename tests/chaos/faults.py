"""What is done to a deployment while it works. Only its own processes and servers are touched."""

import os
import subprocess
import threading
from collections import Counter
from contextlib import suppress

import psutil
from sqlalchemy import text

from airflow_lite.core.states import TaskState
from airflow_lite.operations.clear import clear
from airflow_lite.operations.mark import mark
from airflow_lite.operations.selection import Selection, select_instances

_RECENT = "SELECT dag_id, run_id, task_id FROM task_instance WHERE {} ORDER BY id DESC LIMIT 20"


class Faults:
    def __init__(self, chance, deployment, services, servers):
        """`services` are commands by role, and `servers` are functions that restart one."""
        self.counts = Counter()
        self.harmed_pids, self.overruled = set(), set()
        self._chance, self._deployment, self._commands = chance, deployment, services
        self._services, self._timers = {}, []
        self._log_disk = deployment.home / "logs"
        self._menu = [("clear", self._clear), ("mark", self._mark)] * 3
        self._menu += [(f"restart {name}", restart) for name, restart in servers.items()]
        for role in {*map(_role_of, services), "supervisor", "template"}:
            self._add_victim(role)
        for _ in range(3):
            self._add_victim("task")
        if _mount_small_disk(self._log_disk):
            self._menu.append(("fill log disk", self._fill_log_disk))
        self._menu.sort(key=lambda item: item[0])

    def inject(self):
        name, fault = self._chance.choice(self._menu)
        self.counts[name] += fault() is not False

    def revive(self):
        """Do what a service manager does."""
        for name, command in self._commands.items():
            if name not in self._services or self._services[name].poll() is not None:
                self._services[name] = self._deployment.start(*command)

    def wear_off(self):
        for timer in self._timers:
            timer.join()

    def close(self):
        self.wear_off()
        if os.path.ismount(self._log_disk):
            subprocess.run(["umount", "--lazy", self._log_disk], check=True)

    def _add_victim(self, role):
        self._menu.append((f"kill {role}", lambda: self._harm(role, psutil.Process.kill)))
        self._menu.append((f"freeze {role}", lambda: self._harm(role, self._freeze)))

    def _harm(self, role, action):
        with suppress(psutil.NoSuchProcess):
            if victims := self._processes(role):
                victim = self._chance.choice(victims)
                if action is psutil.Process.kill:
                    self.harmed_pids.add(victim.pid)
                action(victim)
                return True
        return False

    def _processes(self, role):
        services = {process.pid: _role_of(name) for name, process in self._services.items()}
        ours = self._deployment.processes()
        if role in services.values():
            return [process for process in ours if services.get(process.pid) == role]
        forked = {p for p in ours if "airflow_lite.runtime" in p.cmdline()}
        parents = {process.ppid() for process in forked}
        by_role = {
            "supervisor": [p for p in ours if p.pid in parents and p not in forked],
            "template": [p for p in ours if p.pid in parents and p in forked],
            "task": [p for p in ours if p.pid not in parents and p in forked],
        }
        return by_role[role]

    def _freeze(self, process):
        def thaw():
            with suppress(psutil.NoSuchProcess):
                process.resume()

        process.suspend()
        self._later(thaw)

    def _fill_log_disk(self):
        filler = self._log_disk / "filler"
        with suppress(OSError), filler.open("ab", buffering=0) as file:
            while file.write(bytes(1 << 20)):
                pass
        self._later(lambda: filler.unlink(missing_ok=True))

    def _later(self, action):
        self._timers.append(threading.Timer(self._chance.uniform(0.05, 1), action))
        self._timers[-1].start()

    def _clear(self):
        clear(self._deployment.store, self._targets(downstream=True), by="chaos")

    def _mark(self):
        state = self._chance.choice([TaskState.SUCCESS, TaskState.FAILED])
        mark(self._deployment.store, self._targets(), state, by="chaos")

    def _targets(self, **options):
        which = self._chance.choice(["token IS NOT NULL", "state IS NOT NULL"])
        with self._deployment.store.reading() as db:
            if not (rows := db.execute(text(_RECENT.format(which))).all()):
                return []
            dag_id, run_id, task_id = self._chance.choice(rows)
            selection = Selection(dag_id=dag_id, run_ids=[run_id], task_ids=[task_id], **options)
            targets = select_instances(db, selection)
        self.overruled |= {(i.dag_id, i.run_id, i.task_id) for i in targets}
        return targets


def _role_of(service):
    return service.rstrip("12")


def _mount_small_disk(folder):
    """It takes root. Without it, the log disk is never filled."""
    folder.mkdir()
    command = ["mount", "-t", "tmpfs", "-o", "size=128m", "tmpfs", folder]
    return subprocess.run(command, capture_output=True).returncode == 0
