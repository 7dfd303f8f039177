"""Every setting, once. The command's flags, Python's keywords and dbt's defaults come from here."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from os import PathLike
from typing import Any, Self

from onomast.core.errors import OnomastError
from onomast.core.roles import ROLES, flag

SQL_METHODS = ("surname", "geography", "bisg", "bifsg", "full")
# BIRDiE's probabilities hold for one outcome only, so other results rest on those it starts from.
BIRDIE_BASES = {"birdie": "bisg", "birdie_me": "fbisg"}
TYPES = ("category", "number", "yes_no")
READERS = "impute run fit learn collapse"
COUNT, SHARE = (int, 0, math.inf), (float, 0, 1)


@dataclass(frozen=True)
class Spec:
    doors: str  # the commands that take it, and "dbt" if it is a var
    metavar: str
    help: str
    flag: str | None = None  # where it is not the keyword's own
    choices: Sequence[str] | None = None
    number: tuple[type, float, float] | None = None  # its type, and the least and most it may be


def _one(default: Any, doors: str, metavar: str, text: str, **more: Any) -> Any:
    """A setting. One whose default is a list or a dictionary may be repeated."""
    spec = {"spec": Spec(doors, metavar, text, **more)}
    if isinstance(default, list | dict):
        return field(default_factory=type(default), metadata=spec)
    return field(default=default, metadata=spec)


@dataclass
class Settings:
    """docs/reference.md describes each."""

    roles: dict[str, str] = field(default_factory=dict)
    pack: str | PathLike[str] = _one(
        "us", f"{READERS} dbt", "PACK", "us, us4, us_census or a pack's folder"
    )
    ignore: list[str] = _one([], f"{READERS} build dbt", "COL", "keep a column from being found")
    assume: dict[str, str] = _one(
        {}, f"{READERS} dbt", "ROLE=VALUE", "one place for every record that has none"
    )
    encoding: str | None = _one(None, f"{READERS} build", "NAME", "of text that is not UTF-8")
    sheet: str | None = _one(None, f"{READERS} build", "NAME", "of a workbook that has several")
    quoting: str | None = _one(
        None, READERS, "RULE", "none for text whose quotes mean nothing", choices=("csv", "none")
    )
    label_map: dict[str, str] = _one(
        {}, "impute run fit learn build dbt", "VALUE=GROUP", "how to read a label", flag="--label"
    )

    method: str | None = _one(
        None,
        "impute run dbt",
        "METHOD",
        "the method that results rest on",
        choices=(*SQL_METHODS, "fbisg", "learned", *BIRDIE_BASES),
    )
    explain: bool = _one(False, "impute", "", "add the probabilities after each step")
    split: bool = _one(False, "impute", "", "add probabilities of race apart from ethnicity")
    split_rule: str = _one(
        "bayes",
        "impute run dbt",
        "RULE",
        "whether a race bears on ethnicity",
        choices=("bayes", "simple"),
    )
    model: Any = _one(None, "impute run dbt", "FILE", "a model from `onomast fit`")
    rake_to: Any = _one(None, "impute run dbt", "FILE", "known group totals, overall or by place")
    features: list[str] = _one(
        [], "run fit dbt", "COL[:category]", "a column for `learned` to use", flag="--feature"
    )

    outcomes: list[str] = _one(
        [], "run dbt", "COL[:TYPE]", "a column to compare the groups on", flag="--outcome"
    )
    controls: list[str] = _one(
        [], "run dbt", "COL[:TYPE]", "a column to adjust the disparities for", flag="--control"
    )
    by: list[str] = _one([], "run dbt", "COL", "also estimate within each of its values")
    reference: str | None = _one(None, "run dbt", "GROUP", "the group that gaps are taken to")
    compare: list[str] = _one([], "run dbt", "PREFIX", "judge another tool's PREFIX<group> too")
    benchmarks: list[Any] = _one(
        [], "run dbt", "FILE", "group shares to compare with", flag="--benchmark"
    )
    labels: str = _one(
        "self-reported",
        "run dbt",
        "KIND",
        "how they were gathered",
        choices=("self-reported", "observed"),
    )
    bin_width: float = _one(0.2, "run dbt", "SHARE", "of calibration bins", number=(float, 0.01, 1))
    roc_thresholds: list[float] = _one(
        [], "run dbt", "P", "a threshold for the ROC curves", flag="--roc-threshold", number=SHARE
    )
    min_cell: int = _one(11, "run dbt", "N", "the fewest people that get a figure", number=COUNT)
    display_groups: Any = _one(
        {}, "run dbt", "NAME=GROUP,GROUP", "merge groups in the report's shares", flag="--display"
    )
    note: str | None = _one(None, "run dbt", "TEXT", "a line to show at the top of the report")

    min_labels: int = _one(500, "run check dbt", "N", "labels that a study needs", number=COUNT)
    min_group_labels: int = _one(30, "run check dbt", "N", "labels a group needs", number=COUNT)
    min_group_share: float = _one(
        0.01, "run check dbt", "SHARE", "of the records, above which it needs them", number=SHARE
    )
    min_name_match: float = _one(
        0.6, "run check dbt", "SHARE", "of names that the pack must list", number=SHARE
    )
    min_place_match: float = _one(
        0.7, "run check dbt", "SHARE", "of places that the pack must list", number=SHARE
    )

    profile: str | None = _one(None, "run check", "NAME", "a dbt profile, to work in a warehouse")
    target: str | None = _one(None, "run check", "NAME", "one of the profile's targets")
    profiles_dir: str | PathLike[str] | None = _one(None, "run check", "DIR", "of profiles.yml")
    schema: str | None = _one(None, "run check", "NAME", "where the warehouse's results are")
    relation: str | None = _one(None, "run", "SCHEMA.TABLE", "the warehouse's records")
    full_refresh: bool = _one(False, "run", "", "reuse nothing of the warehouse's last run")

    @classmethod
    def of(cls, door: str, keywords: Mapping[str, Any]) -> Self:
        """The settings for a command, from its keywords and roles. None stands for the default."""
        given = {name: value for name, value in keywords.items() if value is not None}
        known = [*specs(door), *(ROLES if door in READERS.split() else ())]
        if unknown := set(given) - set(known):
            raise OnomastError(f"{min(unknown)} is not an option. Use {', '.join(known)}.")
        roles = {role: str(given.pop(role)) for role in ROLES if role in given}
        settings = cls(roles, **{name: _tidy(name, value) for name, value in given.items()})
        for message, is_wrong in settings._problems(door).items():
            if is_wrong:
                raise OnomastError(message)
        return settings

    def _problems(self, door: str) -> dict[str, object]:
        """Those that dbt cannot see. The macro `refuse_idle_options` has the rest."""
        has_model, is_birdie = self.model is not None, self.method in BIRDIE_BASES
        remote = ("target", "profiles_dir", "schema", "relation", "full_refresh")
        return {
            f"--method {self.method} needs an outcome, so use `run` with --outcome COL.": is_birdie
            and not self.outcomes,
            "--model implies --method learned. Leave one of them out.": has_model
            and self.method not in (None, "learned"),
            "--method learned needs --model FILE. See `onomast fit`.": door == "impute"
            and self.method == "learned"
            and not has_model,
            "A model has its own features. Leave out --feature.": has_model and self.features,
            # Postgres cuts names at 63 bytes, which could make the work schema the same one.
            "--schema takes up to 58 lower-case letters, digits and _.": not re.fullmatch(
                r"[a-z_][a-z0-9_]{0,57}", self.schema or "_"
            ),
            **{
                f"{flag(name)} is for a warehouse. Add --profile NAME.": getattr(self, name)
                for name in remote
                if not self.profile
            },
            **{
                f"{flag(name)} is for files, and --profile reads none.": getattr(self, name)
                for name in ("encoding", "sheet", "quoting")
                if self.profile
            },
        }


def specs(door: str) -> dict[str, Spec]:
    """Keyword -> spec, for the settings that a door takes."""
    every = {f.name: f.metadata["spec"] for f in fields(Settings) if f.metadata}
    return {name: spec for name, spec in every.items() if door in ("any", *spec.doors.split())}


DEFAULTS = Settings()


def header_of(given: str) -> str:
    """The header in an outcome such as "action:category"."""
    return re.sub(rf"(?s)(?<=.):({'|'.join(TYPES)})\Z", "", given)


def _tidy(name: str, value: Any) -> Any:
    """The value in its field's type, if it is one that the spec allows."""
    spec, default = specs("any")[name], getattr(DEFAULTS, name)
    option = spec.flag or flag(name)
    values = list(value) if isinstance(value, list | tuple | set) else [value]
    if spec.choices and value not in spec.choices:
        raise OnomastError(f"{option} takes one of {', '.join(spec.choices)}.")
    if spec.number:
        _, least, most = spec.number
        if not all(isinstance(x, int | float) and least <= x <= most for x in values):
            wanted = "a count of zero or more" if most > 1 else f"a share from {least} to {most}"
            raise OnomastError(f"{option} is {value!r}. Give {wanted}.")
    if isinstance(default, list):
        return values if name == "benchmarks" else list(dict.fromkeys(values))
    if not isinstance(default, dict) or name == "display_groups":
        return value
    if not isinstance(value, Mapping):
        pairs = [
            text.partition("=") if name == "assume" else text.rpartition("=") for text in values
        ]
        if not all(equals for _, equals, _ in pairs):
            raise OnomastError(f"Write {option} as {spec.metavar}.")
        value = {key: text for key, _, text in pairs}
        if len(value) < len(set(pairs)):
            raise OnomastError(f"{option} gives one thing two meanings. Keep one.")
    return {str(key): str(text) for key, text in value.items()}
