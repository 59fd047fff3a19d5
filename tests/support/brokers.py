"""Redis and RabbitMQ servers of the tests' own, on loopback."""

import glob
import os
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path

from tests.support.waiting import free_port, is_listening, require_program, wait_for


class Redis:
    """It keeps nothing on disk, so a restart loses every message."""

    def __init__(self):
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self.start()

    def start(self):
        options = ["--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        self._process = subprocess.Popen(
            [require_program("redis-server"), *options], stdout=subprocess.DEVNULL
        )
        wait_for(lambda: is_listening(self.port), "Redis to listen")

    def close(self):
        self._process.kill()
        self._process.wait()


class RabbitMQ:
    def __init__(self):
        # Debian's wrapper in /usr/sbin switches to the system service's user and folders.
        program = require_program("rabbitmq-server", *glob.glob("/usr/lib/rabbitmq/bin"))
        self._folder = Path(tempfile.mkdtemp(prefix="rabbitmq-"))
        self.port, mapper_port = free_port(), str(free_port())
        self.url = f"amqp://guest:guest@127.0.0.1:{self.port}/"
        env = os.environ | {
            "HOME": str(self._folder),
            "ERL_EPMD_PORT": mapper_port,
            "RABBITMQ_NODENAME": "test@localhost",
            "RABBITMQ_NODE_IP_ADDRESS": "127.0.0.1",
            "RABBITMQ_NODE_PORT": str(self.port),
            "RABBITMQ_DIST_PORT": str(free_port()),
            "RABBITMQ_MNESIA_BASE": str(self._folder / "data"),
            "RABBITMQ_LOG_BASE": str(self._folder / "log"),
            "RABBITMQ_ENABLED_PLUGINS_FILE": str(self._folder / "plugins"),
            "RABBITMQ_SERVER_ADDITIONAL_ERL_ARGS": "-kernel inet_dist_use_interface {127,0,0,1}",
        }
        mapper = [require_program("epmd"), "-address", "127.0.0.1", "-port", mapper_port]
        self._processes = [
            subprocess.Popen(command, env=env, stdout=subprocess.DEVNULL, start_new_session=True)
            for command in (mapper, [program])
        ]
        wait_for(lambda: is_listening(self.port), "RabbitMQ to listen", timeout=120)

    def close(self):
        for process in self._processes:
            os.killpg(process.pid, signal.SIGKILL)
            process.wait()
        shutil.rmtree(self._folder)
