"""A fresh interpreter that waits for its assignment on the socket given as its argument."""

import gc
import sys

if __name__ == "__main__":
    gc.disable()  # Importing makes little garbage, and many collections.
    from airflow_lite.runtime.child import start

    gc.enable()
    start(int(sys.argv[1]))
