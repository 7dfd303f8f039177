"""The settings of the checks. Their defaults are in the dbt macro `thresholds`."""

import argparse
import math
from collections.abc import Mapping
from typing import Any

from onomast.errors import OnomastError

THRESHOLDS: dict[str, tuple[type, str]] = {
    "min_labels": (int, "labelled records that a study needs (500)"),
    "min_group_labels": (int, "labelled records that each group needs (30)"),
    "min_group_share": (float, "share of the records above which a group needs them (0.01)"),
    "min_name_match": (float, "share of people whose name must be in the pack (0.6)"),
    "min_place_match": (float, "share of people whose place must be in the pack (0.7)"),
}


def add_threshold_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("thresholds of the checks")
    for name, (kind, text) in THRESHOLDS.items():
        metavar = "N" if kind is int else "SHARE"
        group.add_argument(_flag(name), type=kind, metavar=metavar, help=text)


def given_thresholds(options: Mapping[str, Any]) -> dict[str, float]:
    """The thresholds that `options` sets, refusing any that is out of range."""
    given = {name: options[name] for name in THRESHOLDS if options.get(name) is not None}
    for name, value in given.items():
        is_count = THRESHOLDS[name][0] is int
        if not isinstance(value, int | float) or not 0 <= value <= (math.inf if is_count else 1):
            wanted = "a count of zero or more" if is_count else "a share from 0 to 1"
            raise OnomastError(f"{_flag(name)} is {value!r}. Give {wanted}.")
    return given


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")
