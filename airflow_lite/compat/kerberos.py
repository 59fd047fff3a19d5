"""Gets a Kerberos ticket from a keytab, as the Spark and Hive providers ask before a job."""

import re
import socket
import subprocess

from airflow_lite.sdk.configuration import conf
from airflow_lite.sdk.exceptions import AirflowException
from airflow_lite.sdk.logging_mixin import task_log


def get_fqdn(hostname_or_ip: str | None = None) -> str:
    return socket.getfqdn(hostname_or_ip or "")


def get_components(principal: str | None) -> list[str] | None:
    """Split `service/host@REALM` into its parts."""
    return re.split(r"[/@]", principal) if principal else None


def replace_hostname_pattern(components: list[str], host: str | None = None) -> str:
    name = host if host and host != "0.0.0.0" else get_fqdn()
    return f"{components[0]}/{name.lower()}@{components[2]}"


def get_kerberos_principal(principal: str | None) -> str:
    return principal or conf.get("kerberos", "principal").replace("_HOST", get_fqdn())


def renew_from_kt(principal: str | None, keytab: str, exit_on_fail: bool = True) -> int:
    """Return the exit code of `kinit`."""
    command = [
        conf.get("kerberos", "kinit_path"),
        "-f" if conf.getboolean("kerberos", "forwardable") else "-F",
        "-a" if conf.getboolean("kerberos", "include_ip") else "-A",
        *("-r", f"{conf.getint('kerberos', 'reinit_frequency')}m"),
        *("-k", "-t", keytab, "-c", conf.get("kerberos", "ccache")),
        get_kerberos_principal(principal),
    ]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        problem = f"kinit could not get a ticket from {keytab}: {done.stderr.strip()}"
        if exit_on_fail:
            raise AirflowException(problem)
        task_log.error(problem)
    return done.returncode
