"""Reads a window of a task's log, or searches it, in memory that does not grow with the file."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

WINDOW_BYTES = 96 * 1024
WINDOW_LINES = 800
MOST_MATCHES = 200
_CHUNK = 1024 * 1024
_ERROR_REACH = 8 * _CHUNK
_EXCERPT = 400
_TRACEBACK = b"Traceback (most recent call last)"
_UNINDENTED = re.compile(rb"\n\S")
_ESCAPE_CODE = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
_LEVEL = re.compile(r"\b(ERROR|CRITICAL|WARNING)\b|^Traceback \(most")
_PREFIX = re.compile(r"\[\d{4}-[^\]]{8,40}\] (\{[^}]{1,80}\} )?")


class Line(NamedTuple):
    offset: int
    prefix: str
    """The time and the source, which are shown faintly."""
    text: str
    level: str


class Window(NamedTuple):
    lines: list[Line]
    start: int
    end: int


def after(path: Path, start: int) -> Window:
    data = _read(path, start, WINDOW_BYTES)
    parts = data.splitlines(keepends=True)
    if len(data) == WINDOW_BYTES and len(parts) > 1:
        parts.pop()
    return _window(parts[:WINDOW_LINES], start)


def before(path: Path, end: int, most_lines: int = WINDOW_LINES) -> Window:
    start = max(0, end - WINDOW_BYTES)
    parts = _read(path, start, end - start).splitlines(keepends=True)
    if start and len(parts) > 1:
        del parts[0]
    parts = parts[-most_lines:]
    return _window(parts, end - sum(map(len, parts)))


def around(path: Path, offset: int) -> Window:
    """Return a window that holds the offset, with some of what led up to it."""
    start = before(path, offset, WINDOW_LINES // 4).start
    earlier, later = _read(path, start, offset - start), _read(path, offset, WINDOW_BYTES)
    parts = (earlier + later).splitlines(keepends=True)
    if len(later) == WINDOW_BYTES and len(parts) > len(earlier.splitlines()) + 1:
        parts.pop()
    return _window(parts[:WINDOW_LINES], start)


def last_error(path: Path, size: int) -> int | None:
    """Return where the last traceback names its exception or, failing that, the last ERROR."""
    if (start := _last(path, size, _TRACEBACK)) is None:
        return _last(path, size, b"ERROR")
    exception = _UNINDENTED.search(_read(path, start, _CHUNK))
    return start + (exception.start() + 1 if exception else 0)


def _last(path: Path, size: int, marker: bytes) -> int | None:
    for end in range(size, max(0, size - _ERROR_REACH), -_CHUNK):
        start = max(0, end - _CHUNK)
        if (found := _read(path, start, end - start + len(marker)).rfind(marker)) >= 0:
            return start + found
    return None


def search(path: Path, wanted: str, start: int = 0) -> Iterator[Line]:
    """Yield an excerpt of each line that contains the text, whatever the case of its ASCII."""
    needle = wanted.encode().lower()
    while len(data := _read(path, start, _CHUNK + len(needle))) >= len(needle):
        folded, position = data.lower(), 0
        while 0 <= (found := folded.find(needle, position)) < _CHUNK:
            begin = data.rfind(b"\n", 0, found) + 1
            newline = data.find(b"\n", found + len(needle))
            position = newline if newline >= 0 else len(data)
            end = min(position, found + len(needle) + _EXCERPT)
            yield _line(start + found, data[max(begin, found - _EXCERPT) : end])
        start += _CHUNK


def _read(path: Path, start: int, size: int) -> bytes:
    with path.open("rb") as file:
        file.seek(start)
        return file.read(size)


def _window(parts: list[bytes], start: int) -> Window:
    lines, offset = [], start
    for part in parts:
        lines.append(_line(offset, part))
        offset += len(part)
    return Window(lines, start, offset)


def _line(offset: int, raw: bytes) -> Line:
    text = _ESCAPE_CODE.sub("", raw.decode(errors="replace")).rstrip("\r\n")
    prefix = found[0] if (found := _PREFIX.match(text)) else ""
    text = text[len(prefix) :]
    level = _LEVEL.search(text[:40])
    kind = "" if level is None else "warning" if level[1] == "WARNING" else "error"
    return Line(offset, prefix, text, kind)
