"""The random keys of a home, each in a file that only its owner can read."""

import base64
import os
from contextlib import suppress
from pathlib import Path

KEY_NAMES = ("fernet", "secret")


def generated_key(home: Path, name: str) -> str:
    """Return the key, making it if it does not exist. Racing processes get the same one."""
    path = home / "keys" / f"{name}.key"
    if not path.exists():
        create_private_file(path, base64.urlsafe_b64encode(os.urandom(32)).decode() + "\n")
    return path.read_text().strip()


def create_private_file(path: Path, text: str) -> None:
    """Write the file whole and durably, unless it exists."""
    import tempfile

    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile("w", encoding="utf-8", dir=path.parent) as draft:
        draft.write(text)
        draft.flush()
        os.fsync(draft.fileno())
        with suppress(FileExistsError):
            os.link(draft.name, path)
