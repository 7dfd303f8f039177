"""Checks a study's inputs, and puts them in one private table for dbt."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any

from onomast.engine import Engine
from onomast.errors import OnomastError
from onomast.labels import with_labels
from onomast.packs.manifest import output_groups
from onomast.quoting import identifier, literal
from onomast.roles import (
    LABEL_ROLES,
    NAME_ROLES,
    PLACE_ROLES,
    ROLES,
    find_column,
    find_roles,
    flag,
    usual_role,
)
from onomast.study.options import StudyOptions, header_of
from onomast.tables import READ_FORMATS, Table

RELATION = "onomast_records"
MAX_DATASETS = 100
# The table holds the study's other columns under the user's headers, which must not meet ours.
OURS = "onomast role "


@dataclass
class Dataset:
    name: str
    table: Table
    roles: dict[str, str]
    columns: dict[str, str]  # of the other headers that the study names, those that are here
    n_records: int
    has_labels: bool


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
    engine: Engine,
    sources: Mapping[str, Any],
    options: StudyOptions,
    settings: Mapping[str, Any],
    database: Path,
    say: Callable[[str], None],
) -> tuple[list[Dataset], dict[str, str]]:
    """Write the table in `database`. Also return the settings that point dbt at it."""
    wanted = other_columns(settings, output_groups(engine.manifest))
    datasets, encodings = [], dataset_encodings(options.encoding, list(sources))
    for i, (name, source) in enumerate(sources.items()):
        try:
            own = replace(options, encoding=encodings.get(name))
            datasets.append(_open(engine, name, source, f"source_{i}", own, wanted, say))
        except OnomastError as error:
            if len(sources) == 1:
                raise
            # A bare encoding would apply to every input, and garble the others' accents.
            message = str(error).replace("--encoding cp1252", f"--encoding {name}=cp1252")
            message = message.replace("--encoding utf-16", f"--encoding {name}=utf-16")
            raise OnomastError(f"{name}: {message}") from None
    named = {header: flag(role) for role, header in options.roles.items()}
    for header, option in (named | dict.fromkeys(options.ignore, "--ignore") | wanted).items():
        if not any(find_column(dataset.table.headers, header) for dataset in datasets):
            every = " It needs one for each group." * (option == "--compare")
            raise OnomastError(
                f'{option} names the column "{header}", which no input has.{every} Check its '
                "spelling, and that each file has a header row."
            )
    is_learned = options.method == "learned" and options.model is None
    if is_learned and not any(dataset.has_labels for dataset in datasets):
        raise OnomastError(
            "--method learned needs labelled records. Name them with --race-ethnicity, or with "
            "--race and --ethnicity, or give a --model."
        )
    selects = " union all by name ".join(_select(dataset, wanted) for dataset in datasets)
    engine.con.execute(f"attach {literal(database)} as work")
    engine.con.execute(f"create table work.{RELATION} as {selects}; detach work")
    used = [role for role in ROLES if any(role in dataset.roles for dataset in datasets)]
    pointers = {role: OURS + role for role in ["dataset", "record_id", *used]}
    return datasets, pointers | {"relation": RELATION}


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


def other_columns(settings: Mapping[str, Any], groups: Sequence[str]) -> dict[str, str]:
    """Header -> the option that names it."""
    headers = {
        "--feature": map(header_of, settings["features"]),
        "--rake-to": [settings.get("rake_place")],
        "--by": [settings.get("by")],
        "--control": map(header_of, settings["controls"]),
        "--outcome": map(header_of, settings["outcomes"]),
        "--compare": [f"{prefix}{g}" for prefix in settings["compare"] for g in groups],
    }
    wanted = {header: option for option, given in headers.items() for header in given if header}
    if len({header.lower() for header in wanted}) < len(wanted):
        raise OnomastError("Two options name columns that differ only in case. Spell them alike.")
    return wanted


def _open(
    engine: Engine,
    name: str,
    source: Any,
    view: str,
    options: StudyOptions,
    wanted: Mapping[str, str],
    say: Callable[[str], None],
) -> Dataset:
    expected = [*options.roles.values(), *options.ignore, *wanted]
    table = engine.open(source, view, options.encoding, options.sheet, expected)
    found = {header: c for header in expected if (c := find_column(table.headers, header))}
    named = {role: header for role, header in options.roles.items() if header in found}
    roles = find_roles(table.headers, named, set(options.ignore) & set(found), engine.manifest)
    columns = {header: found[header] for header in wanted if header in found}
    if not {*NAME_ROLES, *PLACE_ROLES} & set(roles) and "--feature" not in map(wanted.get, columns):
        raise OnomastError(
            f"None of the {len(table.headers)} columns has a usual header for a name or a place. "
            "Name them, as in --last-name COL --zip COL, and check that there is a header row."
        )
    shown = {roles[role]: flag(role) for role in (*LABEL_ROLES, "key") if role in roles}
    refuse_names(roles, shown | {column: wanted[header] for header, column in columns.items()})
    for header, column in columns.items():
        if column in map(roles.get, LABEL_ROLES):
            raise OnomastError(
                f'Column "{column}" holds labels, which no method may see while it is judged. '
                f"Give {wanted[header]} another column."
            )
    n_records = engine.count(table, roles)
    if not n_records:
        raise OnomastError("The input has a header and no records. Check the export.")
    listed = ", ".join(f'{role} = "{header}"' for role, header in roles.items())
    say(f"{name}: {n_records:,} records. Columns: {listed}")
    engine.check_places(table, roles)
    for header, column in columns.items():
        if wanted[header] == "--compare":
            check_numbers(engine, table, column, allow_blanks=True)
    if "weight" in roles:
        check_numbers(engine, table, roles["weight"], allow_blanks=False)
    if "key" in roles:
        _check_key(engine, table, roles["key"])
    has_labels = False
    if set(LABEL_ROLES) & set(roles):
        with_labels(engine, f"from {view}", table, roles, options.label_map)
        has_labels, is_one_sided = engine.row(
            "select bool_or(group_label is not null and is_hispanic is not true), "
            "bool_and(is_hispanic) from label_readings"
        )
        if is_one_sided and "race" in roles:
            say(
                f"{name}: some records are marked Hispanic and none is marked not Hispanic, so "
                f'they cannot validate a method. If "{roles["race"]}" is one question for race and '
                "ethnicity, name it with --race-ethnicity."
            )
    return Dataset(name, table, roles, columns, n_records, has_labels)


def refuse_names(roles: Mapping[str, str], shown: Mapping[str, str]) -> None:
    names = [roles.get(role) for role in NAME_ROLES]
    for column, option in shown.items():
        if column in names or usual_role(column) in ("first_name", "middle_name", "last_name"):
            raise OnomastError(
                f'Column "{column}" holds names, which a study never shows or stores. '
                f"Give {option} another column."
            )


def check_numbers(engine: Engine, table: Table, header: str, allow_blanks: bool) -> None:
    cell = table.column(header)
    blank = f"lower(trim(coalesce({cell}::varchar, ''))) in ('', 'na', 'n/a', 'nan', 'null', '.')"
    number = f"try_cast({cell} as double)"
    n_bad, first, largest = engine.row(
        f"select count(*) filter (is_bad), min(record_id) filter (is_bad), max(number) from ("
        f"select record_id, {number} as number, case when {blank} then {not allow_blanks} "
        f"else coalesce({number} not between 0 and 1e100, true) end as is_bad from {table.view})"
    )
    if n_bad:
        raise OnomastError(
            f'Column "{header}" has {n_bad:,} cells that are not numbers of zero or more (first: '
            f"record {first:,}). Mend them, with a point for decimals and no per cent sign."
        )
    if not allow_blanks and not largest:
        raise OnomastError(f'Every value of "{header}" is zero. Check that it is the right column.')


def _check_key(engine: Engine, table: Table, header: str) -> None:
    key = f"nullif(trim({table.column(header)}::varchar), '')"
    (n_bad,) = engine.row(f"select count(*) - count(distinct {key}) from {table.view}")
    if n_bad:
        raise OnomastError(
            f'The key "{header}" is blank or repeated in {n_bad:,} records. Leave out --key to '
            "number the rows, and name rows that belong together with --case-id or --cluster."
        )


def _select(dataset: Dataset, wanted: Mapping[str, str]) -> str:
    column = dataset.table.column
    ours = {"dataset": literal(dataset.name), "record_id": "record_id", "key": "record_id"}
    ours["weight"] = "1::double"
    for role, header in dataset.roles.items():
        ours[role] = column(header) + {"key": "", "weight": "::double"}.get(role, "::varchar")
    cells = {OURS + role: cell for role, cell in ours.items()}
    for header, found in dataset.columns.items():
        is_number = wanted[header] == "--compare"
        cells[header] = (
            f"nullif(try_cast({column(found)} as double), 'nan')"
            if is_number
            else f"{column(found)}::varchar"
        )
    listed = ", ".join(f"{cell} as {identifier(name)}" for name, cell in cells.items())
    return f"select {listed} from {dataset.table.view}"
