"""A MariaDB server of the tests' own, on loopback, with the settings that it ships with."""

import getpass
import secrets
import shutil
import subprocess
import tempfile
from pathlib import Path

import pymysql

from tests.support.waiting import free_port, is_listening, require_program, wait_for


class MariaDB:
    def __init__(self):
        self._program = require_program("mariadbd", "/usr/sbin")
        self._folder = Path(tempfile.mkdtemp(prefix="mariadb-"))
        self.port = free_port()
        self._options = [
            "--no-defaults",
            f"--datadir={self._folder / 'data'}",
            f"--tmpdir={self._folder}",  # A starting server deletes the temporary tables there.
            f"--user={getpass.getuser()}",
            "--innodb-log-file-size=16M",
            "--innodb-flush-log-at-trx-commit=2",
        ]
        install = [require_program("mariadb-install-db"), *self._options, "--skip-test-db"]
        subprocess.run(
            [*install, "--auth-root-authentication-method=normal"], check=True, capture_output=True
        )
        self.start()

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
        wait_for(lambda: is_listening(self.port), "MariaDB to listen")

    def stop(self):
        self._process.terminate()
        self._process.wait()

    def close(self):
        self._process.kill()
        self._process.wait()
        shutil.rmtree(self._folder)
