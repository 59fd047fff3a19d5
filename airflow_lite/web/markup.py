"""Turns what DAG authors wrote into HTML that can do nothing but be read."""

import re
from functools import lru_cache
from textwrap import dedent

from markdown_it import MarkdownIt
from markupsafe import Markup, escape
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name
from pygments.util import ClassNotFound

_LONGEST_HIGHLIGHTED = 200_000
_LANGUAGES = {"py": "python", "hql": "sql", "python_callable": "python", "jinja": "text"}
_LINK = re.compile(r"(https?://|mailto:|/(?![/\\]))", re.IGNORECASE)
_COLOUR = re.compile(r"#[0-9a-fA-F]{3,8}|[a-zA-Z]+")
# As in Airflow, HTML in a text is shown as text. The library refuses links that run a script.
_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])


@lru_cache(maxsize=128)
def markdown(text: str) -> Markup:
    return Markup(_MARKDOWN.render(dedent(text)))


@lru_cache(maxsize=64)
def code(text: str, language: str | None = None) -> Markup:
    """Return coloured HTML with the same lines as the text."""
    if not language or len(text) > _LONGEST_HIGHLIGHTED:
        return escape(text)
    try:
        lexer = get_lexer_by_name(_LANGUAGES.get(language, language), stripnl=False)
    except ClassNotFound:
        return escape(text)
    return Markup(highlight(text, lexer, HtmlFormatter(nowrap=True)).removesuffix("\n"))


def is_link(address: object) -> bool:
    """Whether an address leads to a page or a mailbox, and so runs no script."""
    return isinstance(address, str) and bool(_LINK.match(address))


def colour(text: str) -> str:
    return text if _COLOUR.fullmatch(text) else "none"
