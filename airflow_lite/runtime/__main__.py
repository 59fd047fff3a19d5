"""A fresh interpreter that waits for its assignment on the socket given as its argument."""

import sys

from airflow_lite.runtime.child import start

start(int(sys.argv[1]))
