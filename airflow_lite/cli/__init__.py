"""The command line. `commands.py` lists the commands, and each loads only when it is called."""

import sys


def main() -> None:
    from airflow_lite.cli.app import run  # Importing a sibling module should not load click.

    sys.exit(run(sys.argv[1:]))
