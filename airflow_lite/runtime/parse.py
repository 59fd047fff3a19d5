"""Turns one DAG file into specs, or into an error with its line."""

import time
import traceback
from contextlib import suppress
from importlib.util import decode_source

from airflow_lite.core.codec import printable
from airflow_lite.core.limits import check_spec
from airflow_lite.core.parse_report import ParseReport, file_signature
from airflow_lite.runtime import logs
from airflow_lite.runtime.footprint import footprint
from airflow_lite.runtime.link import Link
from airflow_lite.runtime.loader import Loader, archived_files
from airflow_lite.runtime.origins import OURS
from airflow_lite.runtime.sources import content_of
from airflow_lite.sdk.describe import describe
from airflow_lite.sdk.masking import masker
from airflow_lite.wire.messages import Parse, Staying


def serve_parses(order: Parse, link: Link, loader: Loader) -> None:
    """Parse a file, and then others for as long as the parent asks and none leaves a trace."""
    logs.discard_output()
    clean, forget = (footprint(), loader.checkpoint()) if order.may_stay else (None, None)
    report = parse(order.fileloc, loader)
    cost = loader.cost  # Only the first file's counts, since later ones find libraries imported.
    while forget and not report.error and footprint() == clean:
        link.tell(*cost, Staying(), report)
        if not (following := link.wait_for(Parse)):
            return
        forget()
        report, cost = parse(following.fileloc, loader), []
    link.tell(*cost, report)


def parse(fileloc: str, loader: Loader) -> ParseReport:
    began = time.monotonic()
    report = ParseReport(fileloc=fileloc, signature=file_signature(fileloc))
    errors = []
    try:
        report.source = _source(fileloc, loader)
        dags = loader.load(fileloc)
    except BaseException as error:
        dags = {}
        errors.append(explain_failure(error))
        report.error_line = _line_of(error, fileloc)
    for dag_id, dag in dags.items():  # A mistake in one DAG leaves the file's others usable.
        try:
            check_spec(spec := describe(dag))
            report.dags += (spec,)
        except Exception as error:
            errors.append(f"The DAG {dag_id!r} in {fileloc}: {type(error).__name__}: {error}")
    report.error = printable(masker().text("\n".join(errors))) or None
    report.seconds = time.monotonic() - began
    return report


def explain_failure(error: BaseException) -> str:
    """Return a traceback without the frames of airflow-lite and of the import system."""
    details = traceback.TracebackException.from_exception(error)
    details.stack[:] = [f for f in details.stack if not f.filename.startswith(("<frozen", *OURS))]
    text = "".join(details.format()).rstrip()
    if isinstance(error, SystemExit):
        return f"{text}\nA DAG file must not call exit() while it is loaded."
    if isinstance(error, SyntaxError | ValueError) and "null bytes" in str(error):
        return f"{text}\nThe file seems to be UTF-16. Save it as UTF-8."
    return text


def _source(fileloc: str, loader: Loader) -> str:
    if fileloc.endswith(".zip"):
        files = archived_files(fileloc, loader.settings)
        return "\n".join(f"# {path}\n{_text(source)}" for path, source in files.items())
    return _text(content_of(fileloc))


def _text(source: bytes) -> str:
    with suppress(SyntaxError, UnicodeDecodeError):  # Compiling it says the same, with the line.
        return printable(decode_source(source))
    return ""


def _line_of(error: BaseException, fileloc: str) -> int | None:
    if isinstance(error, SyntaxError) and error.filename == fileloc:
        return error.lineno
    frames = traceback.extract_tb(error.__traceback__)
    return next((f.lineno for f in reversed(frames) if f.filename.startswith(fileloc)), None)
