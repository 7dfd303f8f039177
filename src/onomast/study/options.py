"""What a study may be asked, and the dbt settings that follow from it."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any

from onomast.checks.thresholds import THRESHOLDS, given_thresholds
from onomast.dbt_runner import pack_var
from onomast.errors import OnomastError
from onomast.imputing import METHODS
from onomast.packs.manifest import PackName, output_groups, read_manifest
from onomast.roles import ROLES, flag

LABELS = ("self-reported", "observed")
SPLIT_RULES = ("bayes", "simple")
# BIRDiE's probabilities hold for one outcome only, so other results rest on those it starts from.
BIRDIE_BASES = {"birdie": "bisg", "birdie_me": "fbisg"}
_LISTS = ("outcomes", "controls", "features", "compare", "benchmarks", "roc_thresholds", "ignore")
_AS_GIVEN = (
    *("outcomes", "by", "controls", "reference", "features", "compare", "labels", "split_rule"),
    *("bin_width", "roc_thresholds", "min_cell", "note"),
)


@dataclass
class StudyOptions:
    """docs/reference.md describes each. None leaves a setting at its default in dbt."""

    outcomes: Sequence[str] = ()
    by: str | None = None
    controls: Sequence[str] = ()
    reference: str | None = None
    features: Sequence[str] = ()
    compare: Sequence[str] = ()
    benchmarks: Sequence[Any] = ()
    method: str | None = None
    model: Any = None
    rake_to: Any = None
    labels: str | None = None
    label_map: Mapping[str, str] = field(default_factory=dict)
    split_rule: str | None = None
    bin_width: float | None = None
    roc_thresholds: Sequence[float] = ()
    min_cell: int | None = None
    display_groups: Any = None
    note: str | None = None
    pack: PackName = "us"
    ignore: Sequence[str] = ()
    encoding: str | None = None
    sheet: str | None = None
    thresholds: Mapping[str, float] = field(default_factory=dict)
    roles: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, keywords: Mapping[str, Any]) -> "StudyOptions":
        """Sort flat keywords into options, thresholds and roles."""
        given = {name: value for name, value in keywords.items() if value is not None}
        own = [name for name in cls.__dataclass_fields__ if name not in ("thresholds", "roles")]
        if unknown := set(given) - {*own, *THRESHOLDS, *ROLES}:
            known = ", ".join([*own, *THRESHOLDS, *ROLES])
            raise OnomastError(f"{min(unknown)} is not an option. Use {known}.")
        return cls(
            **{name: given[name] for name in own if name in given},
            thresholds=given_thresholds(given),
            roles={role: str(given[role]) for role in ROLES if role in given},
        )

    def __post_init__(self) -> None:
        for name in _LISTS:
            value = getattr(self, name)
            values = list(value) if isinstance(value, list | tuple | set) else [value]
            setattr(self, name, values if name == "benchmarks" else list(dict.fromkeys(values)))
        choices = {
            "method": (*METHODS, *BIRDIE_BASES),
            "labels": LABELS,
            "split_rule": SPLIT_RULES,
        }
        for name, allowed in choices.items():
            if getattr(self, name) not in (None, *allowed):
                raise OnomastError(f"{flag(name)} takes one of {', '.join(allowed)}.")
        problems = {
            "--bin-width is a share from 0.01 to 1, such as 0.2.": self.bin_width is not None
            and not 0.01 <= self.bin_width <= 1,
            "--roc-threshold is a probability, from 0 to 1.": not all(
                0 <= threshold <= 1 for threshold in self.roc_thresholds
            ),
            "--min-cell is a count of zero or more.": (self.min_cell or 0) < 0,
            f"--method {self.method} needs an outcome. Add --outcome COL.": not self.outcomes
            and self.method in BIRDIE_BASES,
            "--model implies --method learned. Leave one of them out.": self.model is not None
            and self.method not in (None, "learned"),
            "A model has its own features. Leave out --feature or --model.": self.model is not None
            and bool(self.features),
        }
        for message, is_wrong in problems.items():
            if is_wrong:
                raise OnomastError(message)
        if self.model is not None:
            from onomast.learning.model import fitted_pack

            self.pack = fitted_pack(self.model, self.pack)

    def settings(self, scratch: Path) -> dict[str, Any]:
        """The settings for a relation with the user's own headers. Reads and checks side files."""
        settings = {name: getattr(self, name) for name in _AS_GIVEN} | {
            "pack": pack_var(self.pack),
            "method": BIRDIE_BASES.get(self.method or "", self.method),
            "label_map": {str(value): str(group) for value, group in self.label_map.items()},
            **self.thresholds,
            **self.roles,
            **self._side_files(scratch),
        }
        return {name: value for name, value in settings.items() if value is not None}

    def _side_files(self, scratch: Path) -> dict[str, Any]:
        """Read now, so that a bad one stops the run at once. dbt is given files, not objects."""
        manifest = read_manifest(self.pack)
        settings: dict[str, Any] = {"features": self.features}
        if self.benchmarks:
            from onomast.distributions import read_benchmarks

            settings["benchmarks"] = read_benchmarks(self.benchmarks, manifest)
        if self.display_groups:
            from onomast.report.display import read_display_groups

            groups = output_groups(manifest)
            settings["display_groups"] = read_display_groups(self.display_groups, groups)
        if self.model is not None:
            from onomast.learning.model import load_model

            model = load_model(self.model, manifest)
            path = _as_file(self.model, scratch / "model.json", model.save)
            settings |= {"model": path, "features": model.features}
        if self.rake_to is not None:
            from onomast.raking import read_totals
            from onomast.tables.reading import read_frame

            settings["rake_place"] = read_totals(self.rake_to, manifest).by
            settings["rake_to"] = _as_file(
                self.rake_to,
                scratch / "totals.parquet",
                lambda p: read_frame(self.rake_to).to_parquet(p),
            )
        if settings["features"]:
            from onomast.learning.features import refuse_leaks

            features = [header_of(feature) for feature in settings["features"]]
            refuse_leaks(features, self.roles, map(header_of, self.outcomes))
        return settings


def _as_file(source: Any, spare: Path, save: Callable[[Path], None]) -> str:
    if isinstance(source, str | PathLike):
        return str(Path(source).resolve())
    save(spare)
    return str(spare)


def header_of(given: str) -> str:
    """The header in an outcome such as "action:category"."""
    return re.sub(r"(?s)(?<=.):(category|number|yes_no)\Z", "", given)
