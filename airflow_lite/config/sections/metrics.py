"""The settings in [metrics]."""

from airflow_lite.config.option import Option, boolean, patterns, whole_number


class MetricSettings:
    statsd_on = Option(
        "metrics.statsd_on scheduler.statsd_on",
        boolean,
        "False",
        "Whether what tasks give to `Stats` is sent to StatsD. The scheduler's metrics are not.",
    )
    statsd_host = Option("metrics.statsd_host scheduler.statsd_host", str, "localhost", "Its host.")
    statsd_port = Option(
        "metrics.statsd_port scheduler.statsd_port", whole_number, "8125", "Its UDP port."
    )
    statsd_ipv6 = Option("metrics.statsd_ipv6", boolean, "False", "Whether to reach it by IPv6.")
    statsd_prefix = Option(
        "metrics.statsd_prefix scheduler.statsd_prefix", str, "airflow", "Goes before each name."
    )
    metrics_allow_list = Option(
        "metrics.metrics_allow_list metrics.statsd_allow_list scheduler.statsd_allow_list",
        patterns,
        "",
        "Regular expressions, with commas between. Only the metrics that match one are sent.",
    )
    metrics_block_list = Option(
        "metrics.metrics_block_list metrics.statsd_block_list",
        patterns,
        "",
        "The same for the metrics that are not sent. It counts only if there is no allow list.",
    )
