"""A command's flags, from the settings' spec."""

import argparse
from typing import Any

from onomast.core.roles import ROLES, flag
from onomast.core.settings import DEFAULTS, READERS, specs


class Once(argparse.Action):
    """Stores a value, and refuses a second one, which would silently replace it."""

    def __call__(self, parser: Any, args: Any, value: Any, option: str | None = None) -> None:
        seen = vars(args).setdefault("seen", {})
        if seen.setdefault(self.dest, value) != value:
            parser.error(f"{option} is given twice. Keep one.")
        setattr(args, self.dest, value)


class Parser(argparse.ArgumentParser):
    def __init__(self, **keywords: Any) -> None:
        super().__init__(**keywords)
        self.register("action", None, Once)


def add_settings(parser: argparse.ArgumentParser, door: str) -> None:
    """Add a flag for each setting and role that the door takes."""
    for name, spec in specs(door).items():
        default, option = getattr(DEFAULTS, name), spec.flag or flag(name)
        if isinstance(default, bool):
            parser.add_argument(option, action="store_true", help=spec.help)
            continue
        is_many = isinstance(default, list | dict)
        notes = [", ".join(spec.choices or ()), "repeatable" * (is_many and name != "by")]
        notes.append(f"by default {default}" * bool(default and door != "check"))
        parser.add_argument(
            option,
            dest=name,
            action="append" if is_many else Once,
            type=spec.number[0] if spec.number else str,
            metavar=spec.metavar,
            help=f"{spec.help} ({'; '.join(filter(None, notes))})".removesuffix(" ()"),
        )
    if door in READERS.split():
        columns = parser.add_argument_group(
            "columns",
            "Names and places are found by their headers and values; the rest when named.",
        )
        for role in ROLES:
            columns.add_argument(flag(role), metavar="COL")


def keywords(args: argparse.Namespace, door: str) -> dict[str, Any]:
    """The settings and roles that were given."""
    given = {name: getattr(args, name, None) for name in [*specs(door), *ROLES]}
    return {name: value for name, value in given.items() if value is not None}
