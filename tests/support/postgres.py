"""A PostgreSQL server of the tests' own, on loopback."""

import glob
import os
import secrets
import shutil
import subprocess
import tempfile
from pathlib import Path

import psycopg

from tests.support.waiting import free_port, require_program


class Postgres:
    def __init__(self):
        debian_folders = sorted(glob.glob("/usr/lib/postgresql/*/bin"), reverse=True)
        self._bin = Path(require_program("pg_ctl", *debian_folders)).resolve().parent
        self._user = "nobody" if os.geteuid() == 0 else None  # It refuses to run as root.
        self._folder = Path(tempfile.mkdtemp(prefix="postgres-"))
        self.port = free_port()
        if self._user:
            shutil.chown(self._folder, self._user)
        self._run("initdb", "--no-sync", "-U", "postgres", "-A", "trust", "-E", "UTF8")
        self.start()

    def url(self, database="postgres"):
        return f"postgresql://postgres@127.0.0.1:{self.port}/{database}"

    def new_database(self):
        name = f"test_{secrets.token_hex(4)}"
        with psycopg.connect(self.url(), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self.url(name)

    def start(self):
        options = f"-p {self.port} -h 127.0.0.1 -k {self._folder} -c fsync=off"
        self._run("pg_ctl", "start", "-w", "-o", options, "-l", str(self._folder / "server.log"))

    def stop(self):
        self._run("pg_ctl", "stop", "-w", "-m", "fast")

    def close(self):
        self.stop()
        shutil.rmtree(self._folder)

    def _run(self, program, *arguments):
        command = [self._bin / program, *arguments, "-D", self._folder / "data"]
        subprocess.run(
            command, user=self._user, cwd=self._folder, check=True, stdout=subprocess.DEVNULL
        )
