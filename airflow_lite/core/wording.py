"""Phrases that commands and pages share."""


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def last_line(error: str) -> str:
    return error.strip().rpartition("\n")[2]
