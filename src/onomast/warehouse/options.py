"""Which warehouse, and which table in it."""

import argparse
import re
from dataclasses import dataclass, fields
from os import PathLike
from typing import Any

from onomast.errors import OnomastError
from onomast.roles import flag


@dataclass
class Warehouse:
    """A target of a dbt profile. docs/reference.md describes each field."""

    profile: str
    target: str | None = None
    profiles_dir: str | PathLike[str] | None = None
    schema: str | None = None
    relation: str | None = None
    full_refresh: bool = False

    @classmethod
    def pop(cls, keywords: dict[str, Any]) -> "Warehouse | None":
        """Take our fields out of `keywords`. None if no field is set."""
        given = {f.name: value for f in fields(cls) if (value := keywords.pop(f.name, None))}
        if given and "profile" not in given:
            raise OnomastError(f"{flag(min(given))} is for a warehouse. Add --profile NAME.")
        # Postgres cuts names at 63 bytes, which could make the work schema the same one.
        if not re.fullmatch(r"[a-z_][a-z0-9_]{0,57}", given.get("schema", "_")):
            raise OnomastError("--schema takes up to 58 lower-case letters, digits and _.")
        return cls(**given) if given else None


def add_warehouse_arguments(parser: argparse.ArgumentParser, building: bool = False) -> None:
    """Add the flags that choose a warehouse and, for `building` a study, its records."""
    add = parser.add_argument_group("warehouse", "Work in a warehouse, not on files.").add_argument
    add("--profile", metavar="NAME", help="a profile in dbt's profiles.yml")
    add("--target", metavar="NAME", help="one of its targets (its default)")
    add("--profiles-dir", metavar="DIR", help="where profiles.yml is (as dbt finds it)")
    add("--schema", help="where the results are (the target's schema, then _onomast)")
    if building:
        add("--relation", metavar="SCHEMA.TABLE", help="the records, which are only read")
        add("--full-refresh", action="store_true", help="reuse nothing of the last run")
