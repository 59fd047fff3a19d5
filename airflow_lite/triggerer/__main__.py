"""Started by `scheduler.triggerer_keeper`, which holds the other end of our standard input."""

import logging
import os
import sys

from airflow_lite.config.settings import current_settings
from airflow_lite.store.database import Store
from airflow_lite.triggerer.service import Triggerer
from airflow_lite.triggerer.task_logs import TaskLogHandler


def main() -> None:
    settings = current_settings()
    sys.path += map(str, settings.import_folders)
    logging.basicConfig(
        handlers=[TaskLogHandler()],
        level=settings.logging_level.upper(),
        format=settings.log_format,
    )
    Triggerer(Store.open(settings), ends_when_idle="--while-needed" in sys.argv).serve()
    sys.stdout.flush()
    os._exit(0)  # Python would wait for threads that triggers have blocked.


if __name__ == "__main__":
    main()
