"""A MariaDB or MySQL server of the tests' own, on loopback, with the settings it ships with."""

import getpass
import secrets
import shutil
import subprocess
import tempfile
from pathlib import Path

import pymysql
import pytest

from tests.support.waiting import free_port, is_listening, require_program, wait_for


class MariaDB:
    def __init__(self):
        self._program = self._find()
        self._folder = Path(tempfile.mkdtemp(prefix="mariadb-"))
        self.port = free_port()
        self._options = [
            "--no-defaults",
            f"--datadir={self._folder / 'data'}",
            f"--tmpdir={self._folder}",  # A starting server deletes the temporary tables there.
            f"--user={getpass.getuser()}",
            "--innodb-flush-log-at-trx-commit=2",
        ]
        subprocess.run(self._installation(), check=True, capture_output=True)
        self.start()

    def _find(self):
        return require_program("mariadbd", "/usr/sbin")

    def _installation(self):
        self._options.append("--innodb-log-file-size=16M")
        program = require_program("mariadb-install-db")
        return [
            program,
            *self._options,
            "--skip-test-db",
            "--auth-root-authentication-method=normal",
        ]

    def url(self, database="mysql"):
        return f"mysql://root@127.0.0.1:{self.port}/{database}"

    def new_database(self):
        name = f"test_{secrets.token_hex(4)}"
        with pymysql.connect(host="127.0.0.1", port=self.port, user="root") as connection:
            connection.query(f"CREATE DATABASE {name}")
        return self.url(name)

    def start(self):
        address = [f"--port={self.port}", "--bind-address=127.0.0.1", "--socket=mariadb.sock"]
        with (self._folder / "server.log").open("ab") as log:
            self._process = subprocess.Popen(
                [self._program, *self._options, *address], stdout=log, stderr=log
            )
        wait_for(lambda: is_listening(self.port), "the server to listen")

    def stop(self):
        self._process.terminate()
        self._process.wait()

    def close(self):
        self._process.kill()
        self._process.wait()
        shutil.rmtree(self._folder)


class MySQL(MariaDB):
    def _find(self):
        program = require_program("mysqld")
        if b"MariaDB" in subprocess.check_output([program, "--version"]):
            pytest.skip("the first mysqld on PATH is MariaDB's")
        return program

    def _installation(self):
        self._options.append("--mysqlx=OFF")
        return [self._program, *self._options, "--initialize-insecure"]
