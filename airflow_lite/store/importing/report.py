"""What an import has brought over, and what it has not."""

from collections import Counter, defaultdict

_MOST_NAMED = 5


class Report:
    def __init__(self) -> None:
        self.imported: Counter[str] = Counter()
        self.already_here: Counter[str] = Counter()
        self._remarks: Counter[str] = Counter()
        self._examples: dict[str, list[str]] = defaultdict(list)

    def remark(self, what: str, example: str | None = None, *, count: int = 1) -> None:
        """Note things that were left out or changed. `what` describes them all, with the reason."""
        if count > 0:
            self._remarks[what] += count
        if example and example not in self._examples[what][:_MOST_NAMED]:
            self._examples[what][_MOST_NAMED:] = [example]

    def remarks(self) -> list[str]:
        return [f"{what}: {count}{self._named(what)}" for what, count in self._remarks.items()]

    def _named(self, what: str) -> str:
        examples = self._examples[what]
        shown = [*map(repr, examples[:_MOST_NAMED]), *(["..."] if examples[_MOST_NAMED:] else [])]
        return f" ({', '.join(shown)})" if shown else ""
