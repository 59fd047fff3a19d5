"""Small servers that answer as the published REST APIs of systems that cannot run here do."""

import json
from collections import Counter

from tests.providers.servers import Reply


class WebHdfs:
    """A name node and a data node in one: status, create and open."""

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
            kind, length = "DIRECTORY" if is_folder else "FILE", len(self.files.get(path, b""))
            return Reply({"FileStatus": {"type": kind, "length": length, "pathSuffix": ""}})
        if operation == "LISTSTATUS" and path in self.files:
            return Reply({"FileStatuses": {"FileStatus": [{"type": "FILE", "pathSuffix": ""}]}})
        error = {"exception": "FileNotFoundException", "message": f"File {path} does not exist."}
        return Reply({"RemoteException": error}, 404)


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
    """Each job that is inserted is done at once."""

    def __init__(self):
        self.jobs = {}

    def __call__(self, request):
        if request.method == "POST":
            job = json.loads(request.body) | {"status": {"state": "DONE"}}
            self.jobs[job["jobReference"]["jobId"]] = job
        else:
            job = self.jobs[request.path.rpartition("/")[2]]
        return Reply(job | {"jobComplete": True, "totalRows": "0"})
