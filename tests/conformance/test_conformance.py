import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.deployment import AIRFLOW


@pytest.mark.timeout(900)
def test_every_case_ends_as_it_does_in_apache_airflow():
    command = [sys.executable, Path(__file__).with_name("run.py"), "--airflow", AIRFLOW]
    done = subprocess.run([*command, "--timeout", "180"], capture_output=True, text=True)
    problems = [line for line in done.stdout.splitlines() if not line.startswith("ok ")]
    assert done.returncode == 0, "\n".join(problems) + done.stderr
