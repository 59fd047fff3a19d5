"""Errors that are a user's to fix. Their message is shown as it is, without a traceback."""

from collections.abc import Iterable


class UserError(Exception):
    """The message names the cause and the fix."""


class NotFound(UserError):
    pass


class Conflict(UserError):
    """What was to be made exists already."""


def suggestion(name: str, known: Iterable[str]) -> str:
    """Return " Did you mean 'x'?" for the nearest known name, or nothing if none is near."""
    from difflib import get_close_matches  # Only errors pay for this import.

    by_folded_name = {candidate.casefold(): candidate for candidate in known}
    nearest = get_close_matches(name.casefold(), by_folded_name, n=1, cutoff=0.5)
    return f" Did you mean {by_folded_name[nearest[0]]!r}?" if nearest else ""
