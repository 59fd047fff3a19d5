"""Tells the user's own code, which may change at any moment, from installed code."""

import os
import site
import sys
import sysconfig

import airflow_lite

_BESIDE_US = os.path.dirname(os.path.dirname(airflow_lite.__file__))


def _prefixes(*folders: str) -> tuple[str, ...]:
    return tuple({os.path.join(folder, "") for folder in folders})


OURS = _prefixes(*(os.path.join(_BESIDE_US, name) for name in ("airflow", "airflow_lite")))
STANDARD_LIBRARY = _prefixes(sysconfig.get_path("stdlib"))
SITE_PACKAGES = _prefixes(*site.getsitepackages(), site.getusersitepackages())
_INSTALLED = ("<", *OURS, *STANDARD_LIBRARY, *SITE_PACKAGES)


def is_local(path: str) -> bool:
    return not os.path.join(path, "").startswith(_INSTALLED)


def is_library(name: str) -> bool:
    if name not in sys.modules:
        return False
    attributes = getattr(sys.modules[name], "__dict__", {})
    places = [attributes.get("__file__"), *attributes.get("__path__", ())]
    return not any(place and is_local(place) for place in places)
