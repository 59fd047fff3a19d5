"""`Stats`, on a UDP socket that stands for StatsD."""

import socket

from airflow.stats import Stats


def test_a_timer_measures_though_metrics_are_off():
    with Stats.timer("load") as timer:
        Stats.incr("rows")

    assert timer.duration > 0


def test_a_task_sends_the_metrics_that_are_allowed(deployment):
    with socket.socket(type=socket.SOCK_DGRAM) as server:
        server.bind(("127.0.0.1", 0))
        server.settimeout(60)
        settings = {"ON": "True", "HOST": "127.0.0.1", "PORT": str(server.getsockname()[1])}
        deployment.env |= {f"AIRFLOW__METRICS__STATSD_{k}": v for k, v in settings.items()}
        deployment.env["AIRFLOW__METRICS__METRICS_BLOCK_LIST"] = "^debug, private"
        deployment.add_dag(
            "counting",
            """
            from airflow.stats import Stats

            @task
            def count():
                Stats.incr("debug.rows")
                Stats.incr("rows:1|c\\nforged")
                Stats.incr("rows", 3, tags={"table": "sales"})
                Stats.decr("rows")
                Stats.gauge("size", 2, delta=True)
                Stats.timing("wait", timedelta(seconds=2))
                Stats.timer("load")(list)()

            with DAG("counting", **ONCE):
                count()
            """,
        )
        deployment.start()

        *sent, timed = (server.recv(512).decode().removeprefix("airflow.") for _ in range(5))

    assert sent == ["rows:3|c", "rows:-1|c", "size:+2|g", "wait:2000.000000|ms"]
    assert timed.startswith("load:")
