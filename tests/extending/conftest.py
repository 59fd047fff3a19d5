import os
import sys

import pytest

from airflow_lite.compat.sessions import Session
from airflow_lite.config.settings import current_settings
from airflow_lite.operations.answers import own_store
from airflow_lite.sdk.backend import use_backend
from airflow_lite.sdk.masking import masker


@pytest.fixture
def home(tmp_path, monkeypatch):
    """Makes this process a user's test run, with an AIRFLOW_HOME that does not exist yet."""
    for name in [name for name in os.environ if name.startswith("AIRFLOW")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("AIRFLOW_HOME", str(tmp_path / "home"))
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setattr(sys, "path_hooks", list(sys.path_hooks))
    monkeypatch.setattr(sys, "meta_path", list(sys.meta_path))
    current_settings.cache_clear()
    previous = use_backend(None)
    yield tmp_path / "home"
    Session.remove()  # It is bound to this home's database.
    own_store().close()
    use_backend(previous)
    current_settings.cache_clear()
    masker.cache_clear()
