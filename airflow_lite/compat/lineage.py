"""`airflow.lineage.entities`: descriptions of data, which a task lists as inlets and outlets."""

from dataclasses import dataclass, field
from typing import Any


@dataclass
class File:
    template_fields = ("url",)

    url: str
    type_hint: str | None = None


@dataclass(kw_only=True)
class User:
    template_fields = ("email", "first_name", "last_name")

    email: str
    first_name: str | None = None
    last_name: str | None = None


@dataclass(kw_only=True)
class Tag:
    template_fields = ("tag_name",)

    tag_name: str


@dataclass(kw_only=True)
class Column:
    template_fields = ("name", "description", "data_type", "tags")

    name: str
    data_type: str
    description: str | None = None
    tags: list[Tag] = field(default_factory=list)


@dataclass(kw_only=True)
class Table:
    template_fields = (
        "database",
        "cluster",
        "name",
        "tags",
        "description",
        "columns",
        "owners",
        "extra",
    )

    database: str
    cluster: str
    name: str
    description: str | None = None
    type_hint: str | None = None
    tags: list[Tag] = field(default_factory=list)
    columns: list[Column] = field(default_factory=list)
    owners: list[User] = field(default_factory=list)
    extra: dict[str, Any] = field(default_factory=dict)
