"""Sets signal handlers without the enums of `signal`, which would cost each fork 30 pages."""

import _signal  # type: ignore[import-not-found]
from collections.abc import Callable
from typing import Any

set_handler: Callable[[int, Any], Any] = _signal.signal
"""Returns the previous handler, in the form that it takes back."""
DEFAULT: int = _signal.SIG_DFL
IGNORE: int = _signal.SIG_IGN
