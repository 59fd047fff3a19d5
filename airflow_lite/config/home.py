"""Makes the home folder. Every step can be repeated, so commands may race."""

from airflow_lite.config.example import example_file
from airflow_lite.config.keys import KEY_NAMES, create_private_file, generated_key
from airflow_lite.config.settings import Settings


def prepare_home(settings: Settings) -> None:
    """A home that has its airflow.cfg is left as it is: it may be read-only, or Airflow's."""
    if settings.source.path.exists() and settings.home.exists():
        return
    settings.home.mkdir(mode=0o700, parents=True, exist_ok=True)
    if settings.dags_folder.is_relative_to(settings.home):
        settings.dags_folder.mkdir(parents=True, exist_ok=True)
    for name in KEY_NAMES:
        generated_key(settings.home, name)
    if not settings.source.path.exists():  # Last, because it marks the home as complete.
        create_private_file(settings.source.path, example_file())
