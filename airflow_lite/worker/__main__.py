"""A supervisor in a fresh interpreter, for a scheduler that has threads and so cannot fork."""

import logging
import socket
import sys

import msgspec

from airflow_lite.config.settings import Settings
from airflow_lite.store.database import Store
from airflow_lite.wire.messages import Offer
from airflow_lite.worker.service import serve_scheduler

logging.basicConfig(level=logging.WARNING)
line = socket.socket(fileno=int(sys.argv[1]))
line.set_inheritable(False)
offer = msgspec.json.decode(sys.argv[3], type=Offer | None)
serve_scheduler(Store(Settings()), line, parses=sys.argv[2] == "True", offer=offer)
