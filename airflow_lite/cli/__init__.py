"""The command line. `commands.py` lists the commands, and each loads only when it is called."""

import atexit
import gc
import sys


def main() -> None:
    from airflow_lite.cli.app import run  # Importing a sibling module should not load click.

    code = run(sys.argv[1:])
    atexit.register(gc.freeze)  # Python would search all that is loaded for garbage on its way out.
    sys.exit(code)
