"""Hands `import airflow` to airflow-lite."""

from pkgutil import extend_path

from airflow_lite.compat import AIRFLOW_VERSION, finder

__version__ = AIRFLOW_VERSION
__path__ = extend_path(__path__, __name__)  # Provider packages install into airflow/providers.
__getattr__ = finder.install(__path__)
