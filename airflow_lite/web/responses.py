"""What every response has in common: protective headers, and one way of showing errors."""

from flask import Flask, Response, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_wtf.csrf import CSRFError
from werkzeug.exceptions import HTTPException, Unauthorized

from airflow_lite.core.errors import Conflict, NotFound, UserError
from airflow_lite.core.limits import LARGEST_REQUEST
from airflow_lite.store.database import Unavailable
from airflow_lite.web.arguments import here
from airflow_lite.web.auth.credentials import TooManyAttempts
from airflow_lite.web.auth.permissions import Refused
from airflow_lite.web.auth.sessions import current_account

# Bootstrap draws the ticks and arrows of form controls with data: images.
CONTENT_POLICY = (
    "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'none'"
)
_HEADERS = {
    "Content-Security-Policy": CONTENT_POLICY,
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}
TOO_LARGE = f"A request, with its uploads, may be {LARGEST_REQUEST >> 20} MiB at most."
_STATUSES = {NotFound: 404, Conflict: 409, Refused: 403, TooManyAttempts: 429}
_TITLES = {403: "Not allowed", 404: "Not found", 500: "Something went wrong"}


def protect(app: Flask) -> None:
    app.before_request(_refuse_nul)
    app.after_request(_finish)


def install(app: Flask) -> None:
    protect(app)
    app.register_error_handler(Unauthorized, _ask_to_sign_in)
    app.register_error_handler(UserError, lambda error: _error_page(status_of(error), str(error)))
    app.register_error_handler(CSRFError, _expired_form)
    app.register_error_handler(HTTPException, _http_error)
    for kind in Unavailable:
        app.register_error_handler(kind, _database_is_down)


def status_of(error: UserError) -> int:
    return _STATUSES.get(type(error), 400)


def partial() -> str:
    """Return why the page's script sent this request (refresh, visit or dialog), if it did."""
    return request.headers.get("X-Partial", "")


def _refuse_nul() -> None:
    given = (request.path, *(text for _, text in request.args.items(multi=True)))
    if any("\0" in text for text in given):
        raise UserError("An address cannot contain a NUL character.")
    is_form = request.mimetype == "application/x-www-form-urlencoded"
    if is_form and any("\0" in text for _, text in request.form.items(multi=True)):
        raise UserError("A form cannot contain a NUL character.")


def _finish(response: Response) -> Response:
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)
    if partial() and response.location:
        response.status_code = 204  # fetch() would follow a redirect unseen.
    return response


def _ask_to_sign_in(error: Unauthorized) -> ResponseReturnValue:
    return redirect(url_for("account.login", next=here() if request.method == "GET" else None))


def _expired_form(error: CSRFError) -> ResponseReturnValue:
    return _error_page(400, "This form has expired. Load the page again, and repeat what you did.")


def _http_error(error: HTTPException) -> ResponseReturnValue:
    messages = {404: "There is no page at this address.", 500: "The webserver's log says more."}
    messages[413] = TOO_LARGE
    status = error.code or 500
    return _error_page(status, messages.get(status) or error.description or "")


def _database_is_down(error: Exception) -> ResponseReturnValue:
    message = "The metadata database cannot be reached. Try again in a moment."
    return render_template("error.html", title="Unavailable", message=message, bare=True), 503


def _error_page(status: int, message: str) -> ResponseReturnValue:
    title = _TITLES.get(status, "That did not work")
    bare = status == 500 or current_account() is None
    return render_template("error.html", title=title, message=message, bare=bare), status
