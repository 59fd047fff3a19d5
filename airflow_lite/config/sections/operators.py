"""The settings in [triggerer], [sensors] and [operators]."""

from airflow_lite.config.option import Option, boolean, seconds


class OperatorSettings:
    blocked_trigger_timeout = Option(
        "triggerer.blocked_trigger_timeout",
        seconds,
        "20",
        "Seconds that a trigger may block its event loop before its task fails.",
    )
    sensor_timeout = Option(
        "sensors.default_timeout", seconds, "604800", "Seconds that a sensor waits, by default."
    )

    default_deferrable = Option(
        "operators.default_deferrable", boolean, "False", "Whether operators that can defer do so."
    )
    allow_illegal_arguments = Option(
        "operators.allow_illegal_arguments",
        boolean,
        "False",
        "Whether an operator ignores an argument that it does not know, as in Airflow 1.10.",
    )
    default_owner = Option("operators.default_owner", str, "airflow", "The owner of a task.")
    default_queue = Option(
        "operators.default_queue celery.default_queue", str, "default", "The queue of a task."
    )
