"""Checks a study's inputs, and puts them in one private table for dbt."""

import logging
from collections.abc import Mapping
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from onomast.api.variables import missing_column, other_columns
from onomast.core.errors import OnomastError
from onomast.core.quoting import identifier, literal
from onomast.core.roles import ROLES, find_column, flag, squash
from onomast.core.settings import Settings
from onomast.engine import Engine
from onomast.records.checking import check_column
from onomast.records.columns import refuse_names
from onomast.records.intake import Records, refuse_idle_reading, take_in
from onomast.tables import READ_FORMATS

RELATION = "onomast_records"
MAX_DATASETS = 100
# The table holds the study's other columns under the user's headers, which must not meet ours.
OURS = "onomast role "


log = logging.getLogger("onomast")


def name_datasets(sources: Any) -> dict[str, Any]:
    """Name -> path or frame. A file gives its name, with its folder's if another has the same."""
    if not isinstance(sources, Mapping | list | tuple):
        sources = [] if sources is None else [sources]
    if not 0 < len(sources) <= MAX_DATASETS:
        raise OnomastError(f"Give 1 to {MAX_DATASETS} inputs, or a --profile and a --relation.")
    if isinstance(sources, Mapping):
        return {str(name): source for name, source in sources.items()}
    stems = [
        _stem(Path(source)) if isinstance(source, str | PathLike) else None for source in sources
    ]
    named: dict[str, Any] = {}
    for i, (stem, source) in enumerate(zip(stems, sources, strict=True), 1):
        name = stem or ("records" if len(sources) == 1 else f"records_{i}")
        if stem and stems.count(stem) > 1:
            name = f"{Path(source).resolve().parent.name}/{stem}"
        if name in named:
            raise OnomastError(f'Two inputs would be the dataset "{name}". Rename or drop one.')
        named[name] = source
    return named


def _stem(path: Path) -> str:
    suffix = next((s for s in READ_FORMATS if path.name.lower().endswith(s)), "")
    return path.name[: len(path.name) - len(suffix)]


def stage_inputs(
    engine: Engine, sources: Mapping[str, Any], settings: Settings, database: Path
) -> tuple[dict[str, Records], dict[str, Any]]:
    """Write the table in `database`. Give each dataset's records, and the vars that point at it."""
    refuse_idle_reading(sources.values(), settings)
    wanted, encodings = other_columns(settings), dataset_encodings(settings.encoding, [*sources])
    datasets, has_labels = {}, False
    for i, (name, source) in enumerate(sources.items()):
        try:
            own = replace(settings, encoding=encodings.get(name))
            records = datasets[name] = take_in(engine, source, own, wanted, name, f"source_{i}")
            has_labels |= _check(engine, name, records, wanted)
        except OnomastError as error:
            message = str(error)
            # A bare encoding would apply to every input, and garble the others' accents.
            for encoding in ["cp1252", "utf-16"] * (len(sources) > 1):
                message = message.replace(f"--encoding {encoding}", f"--encoding {name}={encoding}")
            raise OnomastError(f"{name}: {message}") from None
    present = {squash(header) for records in datasets.values() for header in records.table.headers}
    named = {header: flag(role) for role, header in settings.roles.items()}
    for header, option in (named | dict.fromkeys(settings.ignore, "--ignore") | wanted).items():
        if squash(header) not in present:
            raise missing_column(option, header, "no input has")
    if settings.method == "learned" and settings.model is None and not has_labels:
        raise OnomastError(
            "--method learned needs labelled records. Name them with --race-ethnicity, or with "
            "--race and --ethnicity, or give a --model."
        )
    selects = " union all by name ".join(_select(*pair) for pair in datasets.items())
    engine.con.execute(f"attach {literal(database)} as work")
    engine.con.execute(f"create table work.{RELATION} as {selects}; detach work")
    used = [role for role in ROLES if any(role in records.roles for records in datasets.values())]
    pointers = {role: OURS + role for role in ["dataset", "record_id", *used]}
    # The guards in staging compare headers, which the options may each spell in their own way.
    spelt = {role: find_column([*wanted], h) or h for role, h in settings.roles.items()}
    return datasets, pointers | {"relation": RELATION, "headers": spelt}


def dataset_encodings(given: str | None, datasets: list[str]) -> dict[str, str]:
    """Dataset -> encoding, from one for all of them, or from "small=cp1252,large=utf-16"."""
    encodings: dict[str, str] = {}
    for part in given.split(",") if given else []:
        dataset, equals, encoding = (piece.strip() for piece in part.rpartition("="))
        if equals and dataset not in datasets:
            raise OnomastError(
                f'--encoding names "{dataset}", and the datasets are {", ".join(datasets)}.'
            )
        encodings |= dict.fromkeys([dataset] if equals else datasets, encoding)
    return encodings


def _check(engine: Engine, name: str, records: Records, wanted: Mapping[str, str]) -> bool:
    """Refuse what only a study cannot take, and say whether the records can judge a method."""
    table, roles = records.table, records.roles
    if not records.n_records:
        raise OnomastError("The input has a header and no records. Check the export.")
    shown = {column: wanted[header] for header, column in records.columns.items()}
    refuse_names(roles, shown | ({roles["key"]: "--key"} if "key" in roles else {}))
    for column, option in shown.items():
        if option == "--compare":
            check_column(engine, table, column, "probability")
    if not records.has_labels:
        return False
    has_labels, is_one_sided = engine.row(
        "select bool_or(group_label is not null and is_hispanic is not true), "
        "bool_and(is_hispanic) from label_readings"
    )
    if is_one_sided and "race" in roles:
        log.warning(
            f"{name}: some records are marked Hispanic and none is marked not Hispanic, so "
            f'they cannot validate a method. If "{roles["race"]}" is one question for race and '
            "ethnicity, name it with --race-ethnicity."
        )
    return bool(has_labels)


def _select(name: str, records: Records) -> str:
    column = records.table.column
    ours = {"dataset": literal(name), "record_id": "record_id", "key": "record_id"}
    ours |= {r: column(h) + "::varchar" * (r != "key") for r, h in records.roles.items()}
    cells = {OURS + role: cell for role, cell in (ours | {"weight": records.weight}).items()}
    cells |= {header: f"{column(found)}::varchar" for header, found in records.columns.items()}
    listed = ", ".join(f"{cell} as {identifier(header)}" for header, cell in cells.items())
    return f"select {listed} from {records.table.view}"
