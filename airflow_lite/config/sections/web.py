"""The settings in [webserver] and [api]."""

from airflow_lite.config.option import (
    Option,
    boolean,
    expanded,
    one_of,
    optional,
    seconds,
    time_zone,
    whole_number,
)


class WebSettings:
    base_url = Option(
        "webserver.base_url api.base_url",
        lambda text: text.rstrip("/"),
        "http://localhost:8080",
        "The address of the web interface, for links in emails. Pages are served under its path.",
    )
    secret_key = Option(
        "webserver.secret_key api.secret_key",
        optional,
        "",
        "Signs session cookies. Empty uses the key in the keys folder.",
        is_secret=True,
    )
    web_server_host = Option(
        "webserver.web_server_host api.host",
        str,
        "127.0.0.1",
        "The address that the webserver listens on. 0.0.0.0 opens it to other machines.",
    )
    web_server_port = Option(
        "webserver.web_server_port api.port", whole_number, "8080", "The port that it listens on."
    )
    web_workers = Option(
        "webserver.workers api.workers", whole_number, "2", "Processes that serve pages."
    )
    web_worker_timeout = Option(
        "webserver.web_server_worker_timeout api.worker_timeout",
        whole_number,
        "120",
        "Seconds after which a process that has stopped serving is replaced.",
    )
    web_ssl_cert = Option(
        "webserver.web_server_ssl_cert api.ssl_cert", expanded, "", "A certificate, to serve HTTPS."
    )
    web_ssl_key = Option(
        "webserver.web_server_ssl_key api.ssl_key", expanded, "", "The file with its private key."
    )
    web_access_logfile = Option(
        "webserver.access_logfile", expanded, "", "A file that lists each request, or - for stdout."
    )
    web_error_logfile = Option(
        "webserver.error_logfile", expanded, "-", "The webserver's own log, or - for stderr."
    )
    enable_proxy_fix = Option(
        "webserver.enable_proxy_fix",
        boolean,
        "False",
        "Trust the X-Forwarded headers of one reverse proxy.",
    )
    cookie_secure = Option(
        "webserver.cookie_secure",
        boolean,
        "False",
        "Send the session cookie over HTTPS only. A certificate or an https base_url implies it.",
    )
    session_lifetime_minutes = Option(
        "webserver.session_lifetime_minutes", whole_number, "43200", "How long a sign-in lasts."
    )
    instance_name = Option(
        "webserver.instance_name api.instance_name", str, "", "A name shown on every page."
    )
    expose_config = Option(
        "webserver.expose_config api.expose_config",
        lambda text: text.lower() == "non-sensitive-only" or boolean(text),
        "True",
        "Whether Admin and Op can see the settings. Secrets are always hidden.",
    )
    page_size = Option("webserver.page_size", whole_number, "50", "Rows on one page of a list.")
    runs_shown = Option(
        "webserver.default_dag_run_display_number",
        whole_number,
        "25",
        "Runs in the grid and the charts, unless the viewer asks for more.",
    )
    auto_refresh_interval = Option(
        "webserver.auto_refresh_interval api.auto_refresh_interval",
        seconds,
        "3",
        "Seconds between updates of an open page. 0 turns them off.",
    )
    dag_default_view = Option(
        "webserver.dag_default_view",
        one_of("grid", "tree", "graph", "duration", "gantt", "landing_times"),
        "grid",
        "The page that a DAG opens with, unless it has a default_view.",
    )
    default_ui_timezone = Option(
        "webserver.default_ui_timezone",
        time_zone,
        "utc",
        "The zone that pages show times in, until the viewer chooses one.",
    )

    maximum_page_limit = Option(
        "api.maximum_page_limit", whole_number, "100", "Most items in one reply of the REST API."
    )
    fallback_page_limit = Option(
        "api.fallback_page_limit", whole_number, "100", "Items in a reply that names no limit."
    )
