"""Small servers that answer as the published REST APIs of systems that cannot run here do."""

import json
import re
import select
import socket
import threading
from collections import Counter
from contextlib import contextmanager
from socketserver import BaseRequestHandler, ThreadingTCPServer

from tests.providers.servers import Reply

_BUILD = re.compile(rb"(server_version\0[\d.]+)([^\0]*)")
"""Redshift's driver cannot read the name of the build after PostgreSQL's version."""


class WebHdfs:
    """A name node and a data node in one: status, list, create and open."""

    def __init__(self):
        self.files = {}

    def __call__(self, request):
        path, operation = request.path.removeprefix("/webhdfs/v1"), request.query["op"]
        is_folder = path == "/" or any(name.startswith(f"{path}/") for name in self.files)
        if operation == "CREATE" and "datanode" not in request.query:
            place = f"http://{request.headers['Host']}{request.path}?op=CREATE&datanode=true"
            return Reply(status=307, headers={"Location": place})
        if operation == "CREATE":
            self.files[path] = request.body
            return Reply(status=201)
        if operation == "OPEN" and path in self.files:
            return Reply(self.files[path])
        if operation == "GETFILESTATUS" and (is_folder or path in self.files):
            return Reply({"FileStatus": self._status(path, "")})
        if operation == "LISTSTATUS" and (is_folder or path in self.files):
            folder = path.rstrip("/") + "/"
            below = (name.removeprefix(folder) for name in self.files if name.startswith(folder))
            names = sorted({name.partition("/")[0] for name in below} - {""})
            found = [self._status(folder + name, name) for name in names]
            found = found if is_folder else [self._status(path, "")]
            return Reply({"FileStatuses": {"FileStatus": found}})
        error = {"exception": "FileNotFoundException", "message": f"File {path} does not exist."}
        return Reply({"RemoteException": error}, 404)

    def _status(self, path, suffix):
        kind = "FILE" if path in self.files else "DIRECTORY"
        return {"type": kind, "length": len(self.files.get(path, b"")), "pathSuffix": suffix}


class DatabricksJobs:
    """A run ends after three looks at it, in failure if its name says so."""

    def __init__(self, token):
        self.runs, self._token, self._looks = [], token, Counter()

    def __call__(self, request):
        if request.headers.get("Authorization") != f"Bearer {self._token}":
            return Reply({"error_code": "PERMISSION_DENIED", "message": "Invalid token."}, 403)
        if request.path.endswith("/jobs/runs/submit"):
            self.runs.append(run := json.loads(request.body))
            return Reply({"run_id": self.runs.index(run) + 1})
        if request.path.endswith("/jobs/runs/get"):
            run_id = int((request.query or json.loads(request.body))["run_id"])
            page = f"http://{request.headers['Host']}/runs/{run_id}"
            run = {"job_id": run_id, "run_id": run_id, "run_page_url": page, "tasks": []}
            return Reply(run | {"state": self._state(run_id)})
        return Reply({"error_code": "ENDPOINT_NOT_FOUND", "message": request.path}, 404)

    def _state(self, run_id):
        self._looks[run_id] += 1
        if self._looks[run_id] <= 3:
            return {"life_cycle_state": "RUNNING", "state_message": ""}
        if "fail" in self.runs[run_id - 1]["run_name"]:
            ending = {"result_state": "FAILED", "state_message": "The notebook divided by zero."}
        else:
            ending = {"result_state": "SUCCESS", "state_message": ""}
        return {"life_cycle_state": "TERMINATED", **ending}


class BigQueryJobs:
    """Each job that is inserted is done at once, and each table is made."""

    def __init__(self):
        self.jobs, self.tables = {}, {}

    def __call__(self, request):
        if request.path.endswith("/tables"):
            table = json.loads(request.body)
            self.tables[table["tableReference"]["tableId"]] = table
            return Reply(table)
        if request.method == "POST":
            job = json.loads(request.body) | {"status": {"state": "DONE"}}
            self.jobs[job["jobReference"]["jobId"]] = job
        else:
            job = self.jobs[request.path.rpartition("/")[2]]
        return Reply(job | {"jobComplete": True, "totalRows": "0"})


@contextmanager
def redshift_door(postgres_port):
    """Yield a port that leads to PostgreSQL, without the start-up options that it would refuse."""

    class Relay(BaseRequestHandler):
        def handle(self):
            size = int.from_bytes(self.request.recv(4, socket.MSG_WAITALL))
            hello = self.request.recv(size - 4, socket.MSG_WAITALL)
            words = hello[4:].split(b"\0")
            options = dict(zip(words[::2], words[1::2], strict=False))
            kept = b"".join(b"%s\0%s\0" % (name, options[name]) for name in (b"user", b"database"))
            with socket.create_connection(("127.0.0.1", postgres_port)) as server:
                server.sendall((len(kept) + 9).to_bytes(4) + hello[:4] + kept + b"\0")
                other = {server: self.request, self.request: server}
                while data := (source := select.select(other, [], [])[0][0]).recv(65536):
                    other[source].sendall(_BUILD.sub(lambda m: m[1] + b" " * len(m[2]), data))

    with ThreadingTCPServer(("127.0.0.1", 0), Relay) as door:
        door.daemon_threads = True
        threading.Thread(target=door.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield door.server_address[1]
        finally:
            door.shutdown()
