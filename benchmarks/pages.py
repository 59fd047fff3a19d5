"""Times the web interface on 1,000 DAGs and a million task instances.

    python benchmarks/pages.py [--airflow VENV_OF_AIRFLOW_2]

Chromium opens each page once, to learn which requests it makes besides static files. Those are
then sent again, one after another, and the page's time is their sum.
"""

import argparse
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection
from pathlib import Path
from statistics import median
from typing import NamedTuple
from urllib.parse import quote, urlsplit

import page_history as history
import psutil
from playwright.sync_api import Page, Request, sync_playwright

GOAL_MILLISECONDS, GOAL_RATIO = 150, 5
GIGABYTE = 2**30
_DAG, _LAST = "/dags/dag_0007", history.RUNS - 1
_RUN = f"dag_run_id={quote(history.run_id(_LAST))}"
_TASK = f"{_RUN}&task_id=task_0001"
_WIDE_RUN = f"dag_run_id={quote(history.run_id(history.WIDE_RUNS - 1))}"
_HUGE_LOG = f"{_RUN}&task_id=task_0002"

# Each page's address here and, unless it is the same, in Airflow. None is not compared.
PAGES: dict[str, tuple[str, str | None]] = {
    "DAG list": ("/home", ""),
    "DAG list, failed": ("/home?status=failed", "/home?lastrun=failed"),
    "Grid": (f"{_DAG}/grid", ""),
    "Graph": (f"{_DAG}/graph?{_RUN}", f"{_DAG}/grid?{_RUN}&tab=graph"),
    "Gantt": (f"{_DAG}/gantt?{_RUN}", f"{_DAG}/grid?{_RUN}&tab=gantt"),
    "Duration": (f"{_DAG}/duration", f"{_DAG}/grid?tab=task_duration"),
    "Tries": (f"{_DAG}/tries", None),
    "Landing times": (f"{_DAG}/landing-times", None),
    "Calendar": (f"{_DAG}/calendar", f"{_DAG}/grid?tab=calendar"),
    "Details": (f"{_DAG}/details", f"{_DAG}/grid?tab=details"),
    "Code": (f"{_DAG}/code", f"{_DAG}/grid?tab=code"),
    "Task instance": (f"{_DAG}/grid?{_TASK}&tab=details", ""),
    "Log": (f"{_DAG}/grid?{_TASK}&tab=logs", ""),
    "Clear preview": (f"{_DAG}/clear?{_TASK}", None),
    "Trigger form": (f"{_DAG}/trigger", None),
    "Runs": ("/dagrun/list/", ""),
    "Runs, failed": ("/dagrun/list/?state=failed", "/dagrun/list/?_flt_3_state=failed"),
    "Task instances": ("/taskinstance/list/", ""),
    "Task instances of a DAG": (
        "/taskinstance/list/?dag_id=dag_0007",
        "/taskinstance/list/?_flt_3_dag_id=dag_0007",
    ),
    "Audit log": ("/log/list/", ""),
    "Datasets": ("/datasets", ""),
    "Variables": ("/variable/list/", ""),
    "Pools": ("/pool/list/", ""),
    "Grid, 1,000 tasks": ("/dags/wide/grid", ""),
    "Graph, 1,000 tasks": (
        f"/dags/wide/graph?{_WIDE_RUN}",
        f"/dags/wide/grid?{_WIDE_RUN}&tab=graph",
    ),
    "Gantt, 1,000 tasks": (f"/dags/wide/gantt?{_WIDE_RUN}", None),
    "Log, 1 GB": (f"{_DAG}/grid?{_HUGE_LOG}&tab=logs", None),
}
HEAVY = {
    "1,000-task graph, 20 times": [PAGES["Graph, 1,000 tasks"][0]] * 20,
    "1 GB log: its end and its middle": [
        f"{_DAG}/task?{_HUGE_LOG}&tab=logs{more}" for more in ("", f"&log_at={GIGABYTE // 2}")
    ],
    "1 GB log: search to its last line": [f"{_DAG}/task?{_HUGE_LOG}&tab=logs&log_search=needle"],
    "1 GB log: download": [f"{_DAG}/log?{_HUGE_LOG}"],
}


class Call(NamedTuple):
    method: str
    target: str
    body: bytes | None
    headers: dict[str, str]


class Site:
    """One system's home and webserver."""

    def __init__(self, program: Path, home: Path, *, is_airflow: bool) -> None:
        self.program, self.home, self.is_airflow = program, home, is_airflow
        self.env = {k: v for k, v in os.environ.items() if not k.startswith("AIRFLOW")} | {
            "AIRFLOW_HOME": str(home),
            "AIRFLOW__CORE__LOAD_EXAMPLES": "False",
            "AIRFLOW__CORE__DAGBAG_IMPORT_TIMEOUT": "600",
            "AIRFLOW__WEBSERVER__PAGE_SIZE": "50",
            "AIRFLOW__WEBSERVER__AUTO_REFRESH_INTERVAL": "3600",
            "PATH": f"{program.parent}{os.pathsep}{os.environ['PATH']}",
        }
        with socket.create_server(("127.0.0.1", 0)) as unused:
            self.port = unused.getsockname()[1]

    def build(self, dags: int, *, with_huge_log: bool = False) -> None:
        if (self.home / "built").exists():
            return
        shutil.rmtree(self.home, ignore_errors=True)
        history.write_dags(self.home, dags)
        user = "users create -u admin -p admin -r Admin -f A -l B -e admin@example.com"
        for command in ("db migrate", "dags reserialize", user):
            subprocess.run(
                [self.program, *command.split()], env=self.env, capture_output=True, check=True
            )
        count = history.write_history(self.home, is_airflow=self.is_airflow)
        history.write_log(self.home, "dag_0007", _LAST, "task_0001", 30_000)
        if with_huge_log:
            history.write_log(self.home, "dag_0007", _LAST, "task_0002", GIGABYTE)
        (self.home / "built").touch()
        print(f"{self.home.name}: {dags + 1:,} DAGs, {count:,} task instances", file=sys.stderr)

    @contextmanager
    def serving(self) -> Iterator[psutil.Process]:
        command = [self.program, "webserver", "-H", "127.0.0.1", "-p", str(self.port), "-w", "1"]
        with (self.home / "webserver.out").open("w") as out:
            server = subprocess.Popen(command, cwd=self.home, env=self.env, stdout=out, stderr=out)
        try:
            while not self._is_up():
                if server.poll() is not None:
                    sys.exit(f"The webserver has ended:\n{Path(out.name).read_text()}")
                time.sleep(0.5)
            yield psutil.Process(server.pid)
        finally:
            server.terminate()
            server.wait()

    def _is_up(self) -> bool:
        with suppress(OSError):
            return self.send([Call("GET", "/health", None, {})]) > 0
        return False

    def send(self, calls: list[Call]) -> float:
        """Return the milliseconds until the last byte of the last answer."""
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=600)) as connection:
            start = time.perf_counter()
            for call in calls:
                connection.request(*call)
                response = connection.getresponse()
                while response.read(1 << 20):
                    pass
                if response.status >= 300:
                    raise RuntimeError(f"{call.target} answered {response.status}")
            return (time.perf_counter() - start) * 1000


@contextmanager
def signed_in(site: Site) -> Iterator[Page]:
    with sync_playwright() as playwright:
        # No name resolves, so neither system's pages can reach another machine.
        offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=[offline]
        )
        page = browser.new_page(base_url=f"http://127.0.0.1:{site.port}", locale="en-US")
        page.set_default_timeout(300_000)
        page.goto("/login/")
        page.fill("[name=username]", "admin")
        page.fill("[name=password]", "admin")
        page.press("[name=password]", "Enter")
        page.wait_for_url("**/home*")
        yield page


def calls_of(page: Page, address: str) -> list[Call]:
    """Return the distinct requests that a page makes with success until it comes to rest."""
    begun: dict[tuple[str, str], Request] = {}

    def note(request: Request) -> None:
        if request.resource_type in ("document", "xhr", "fetch"):
            begun.setdefault((request.method, request.url), request)

    page.on("request", note)
    if not page.goto(address).ok:
        sys.exit(f"{address} cannot be shown. See webserver.out in the home.")
    calls, seen = [], 0
    while len(begun) > seen:
        fresh, seen = [*begun.values()][seen:], len(begun)
        calls += [_call(each) for each in fresh if (answer := each.response()) and answer.ok]
        page.evaluate("new Promise(done => setTimeout(() => requestIdleCallback(done), 700))")
    page.remove_listener("request", note)
    page.goto("about:blank")
    return calls


def _call(request: Request) -> Call:
    target = urlsplit(request.url)._replace(scheme="", netloc="").geturl()
    return Call(request.method, target, request.post_data_buffer, request.all_headers())


def measure(site: Site, addresses: dict[str, str], repeats: int) -> dict[str, tuple[float, int]]:
    """Return each page's median time and its number of requests."""
    times = {}
    with site.serving() as server, signed_in(site) as page:
        for name, address in addresses.items():
            calls = calls_of(page, address)
            times[name] = (median(site.send(calls) for _ in range(repeats)), len(calls))
        if not site.is_airflow:
            print_memory(site, server.children()[0], calls[0].headers)
    return times


def print_memory(site: Site, worker: psutil.Process, headers: dict[str, str]) -> None:
    def peak() -> float:
        status = Path(f"/proc/{worker.pid}/status").read_text()
        return int(status.partition("VmHWM:")[2].split()[0]) / 1024

    print(f"| Step | Time | Peak memory |\n| --- | --: | --: |\n| Before | | {peak():.0f} MB |")
    for name, targets in HEAVY.items():
        took = site.send([Call("GET", target, None, headers) for target in targets])
        print(f"| {name} | {took:,.0f} ms | {peak():.0f} MB |")


def report(ours: dict[str, tuple[float, int]], theirs: dict[str, tuple[float, int]]) -> bool:
    """Print the table, and return whether every goal is met."""
    print("\n| Page | airflow-lite | Airflow (requests) | Ratio |\n| --- | --: | --: | --: |")
    misses = []
    for name, (own, _) in ours.items():
        other, requests = theirs.get(name, (0, 0))
        compared = f"{other:,.0f} ms ({requests}) | {other / own:.1f}x" if other else "|"
        print(f"| {name} | {own:.0f} ms | {compared} |")
        if own >= GOAL_MILLISECONDS or 0 < other < own * GOAL_RATIO:
            misses.append(name)
    print(f"\nShort of {GOAL_MILLISECONDS} ms or {GOAL_RATIO}x: {'; '.join(misses) or 'none'}")
    print(f"Load average: {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores")
    return not misses


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--airflow", type=Path, help="a virtual environment with Airflow 2.11")
    parser.add_argument("--dags", type=int, default=1000, help="each has 1,000 task instances")
    parser.add_argument("--repeats", type=int, default=7)
    parser.add_argument("--keep", type=Path, help="build the homes here, and use them next time")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = (given.keep or Path(scratch)).resolve()
        own = Site(Path(sys.executable).with_name("airflow"), folder / "lite", is_airflow=False)
        own.build(given.dags, with_huge_log=True)
        theirs = {}
        if given.airflow:
            other = Site(
                given.airflow.absolute() / "bin/airflow", folder / "airflow", is_airflow=True
            )
            other.build(given.dags)
            compared = {name: b or a for name, (a, b) in PAGES.items() if b is not None}
            theirs = measure(other, compared, given.repeats)
        ours = measure(own, {name: address for name, (address, _) in PAGES.items()}, given.repeats)
    return 0 if report(ours, theirs) else 1


if __name__ == "__main__":
    sys.exit(main())
