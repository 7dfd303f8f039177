"""`impute`: a user's rows, with probabilities added."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any

from onomast.engine import MATCHES, SQL_METHODS, Engine, open_engine
from onomast.errors import OnomastError
from onomast.packs.manifest import PackName
from onomast.roles import LABEL_ROLES, NAME_ROLES, PLACE_ROLES, find_roles
from onomast.tables import Table, file_format
from onomast.tables.reading import open_frame
from onomast.tables.writing import (
    check_output,
    convert,
    needs_converting,
    whole_file,
    write_in_order,
)

METHODS = (*SQL_METHODS, "fbisg", "learned")

Matches = Counter[tuple[str, str]]


@dataclass
class Options:
    """How to impute. docs/reference.md describes each."""

    method: str | None = None
    split: bool = False
    explain: bool = False
    pack: PackName = "us"
    model: str | PathLike[str] | None = None
    rake_to: Any = None
    split_rule: str = "bayes"
    label_map: Mapping[str, str] = field(default_factory=dict)
    ignore: Collection[str] = ()
    encoding: str | None = None
    sheet: str | None = None
    roles: Mapping[str, str | None] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.ignore = [self.ignore] if isinstance(self.ignore, str) else self.ignore
        self.method = self.method or ("learned" if self.model else "full")
        if self.method not in METHODS:
            raise OnomastError(
                f"impute has no method {self.method}. Use one of {', '.join(METHODS)}; "
                "birdie and birdie_me need an outcome, so `run` gives those."
            )
        if (self.method == "learned") != bool(self.model):
            raise OnomastError("--method learned and --model FILE go together. See `onomast fit`.")
        if self.model:
            from onomast.learning.model import fitted_pack

            self.pack = fitted_pack(self.model, self.pack)


def impute(frame: Any, method: str | None = None, **keywords: Any) -> Any:
    """The frame, in its order and with its index, and a probability for each group.

    `frame` is a pandas, Polars or Arrow-compatible frame. Keywords are the fields of `Options`,
    such as `split=True`, and roles, such as `last_name="LNAME"`. The method is `full` by default.
    """
    from onomast.tables.frames import as_frame, frame_headers, whole_table, with_columns
    from onomast.tables.ordering import in_order

    settings = {k: keywords.pop(k) for k in list(keywords) if k in Options.__dataclass_fields__}
    options = Options(method, **settings, roles=keywords)
    data = as_frame(frame)
    with open_engine(options.pack) as engine:
        roles = _roles(engine, frame_headers(data), options)
        needs_more = options.model or options.rake_to is not None
        table = open_frame(engine.con, data, "source", None if needs_more else [*roles.values()])
        n_records = engine.count(table, roles)
        rows, added = _scored(engine, table, roles, options, frame_headers(data))
        columns = ", ".join(f"{c}::varchar as {c}" if c in MATCHES else c for c in added)
        result = in_order(engine.con, f"select record_id, {columns} from ({rows})", whole_table)
        engine.con.register("result", result)
        _check_result(engine, table, roles, n_records, "result")
    return with_columns(frame, data, result)


def impute_file(source: Path, output: Path, options: Options, say: Callable[[str], None]) -> None:
    """Write `source` to `output` with probabilities added, and `say` what was used and found."""
    from onomast.progress import progress

    kind = file_format(output)
    check_output(output, [source])
    with open_engine(options.pack) as engine, whole_file(output) as draft:
        with progress(engine.con, "Reading"):
            expected = [*options.roles.values(), *options.ignore]
            table = engine.open(source, "source", options.encoding, options.sheet, expected)
            roles = _roles(engine, table.headers, options)
            n_records = engine.count(table, roles)
        say("Columns: " + ", ".join(f'{role} = "{header}"' for role, header in roles.items()))
        if kind == "xlsx":
            from onomast.tables.sheets import check_height

            check_height(n_records)
        with progress(engine.con, "Scoring"):
            rows, added = _scored(engine, table, roles, options, table.headers)
            is_final = not needs_converting(engine.con, table, draft)
            stage = draft if is_final else engine.workdir / "scored.parquet"
            result = write_in_order(engine.con, table, n_records, rows, added, stage, is_final)
            matches = _check_result(engine, table, roles, n_records, result)
        if not is_final:
            with progress(engine.con, "Writing"):
                convert(engine.con, table, result, added, draft)
    say(_summary(matches))
    say(f"Wrote {n_records:,} records to {output} (method {options.method}).")


def _roles(engine: Engine, headers: list[str], options: Options) -> dict[str, str]:
    roles = find_roles(headers, options.roles, options.ignore, engine.manifest)
    if not options.model and not any(role in NAME_ROLES + PLACE_ROLES for role in roles):
        raise OnomastError(
            f"None of the {len(headers)} columns has a usual header for a name or a place. Name "
            "them, as in --last-name COL --zip COL, and check that the file has a header row."
        )
    return roles


def _scored(
    engine: Engine, table: Table, roles: dict[str, str], options: Options, headers: list[str]
) -> tuple[str, list[str]]:
    """A query for the result, in no order, and the columns that it adds."""
    is_labelled = any(role in roles for role in LABEL_ROLES)
    if options.method in SQL_METHODS and not (
        is_labelled or options.split or options.rake_to is not None
    ):
        rows = engine.scored(table, roles, str(options.method), options.explain)
        added = engine.added_columns(options.explain)
    else:
        from onomast.refining import refine

        rows, added = refine(engine, table, roles, options)
    if taken := [header for header in headers if header.strip().lower() in added]:
        raise OnomastError(
            f'The input already has a column "{taken[0]}", which the output would add. '
            "Rename or remove it."
        )
    return rows, added


def _check_result(
    engine: Engine, table: Table, roles: dict[str, str], n_records: int, result: str
) -> Matches:
    """Count the records by what was found, and refuse a result that cannot be right."""
    counts = engine.con.execute(
        f"select name_match, place_match, count(*) from {result} group by all"
    )
    matches = Counter({(name, place): n for name, place, n in counts.fetchall()})
    if matches.total() != n_records:
        raise RuntimeError(f"{n_records} records went in, and {matches.total()} came out.")
    engine.check_places(table, roles, {place for _, place in matches})
    return matches


def _summary(matches: Matches) -> str:
    """Match rates among people, and the count of businesses."""
    people = Counter({key: n for key, n in matches.items() if key[0] != "business"})
    names: Counter[str] = Counter()
    places: Counter[str] = Counter()
    for (name_match, place_match), n in people.items():
        names.update(dict.fromkeys(name_match.split("+"), n))
        places[place_match] += n

    def rates(counts: Mapping[str, int]) -> str:
        return ", ".join(f"{what} {n / people.total():.1%}" for what, n in counts.items() if n)

    lines = []
    for kind in "last", "first", "middle":
        found = {"listed": kind, "by its parts": f"{kind}_parts", "unlisted": f"{kind}_unlisted"}
        if text := rates({what: names[key] for what, key in found.items()}):
            lines.append(f"{kind.capitalize()} names matched: {text}")
    if names["none"]:
        lines.append(f"No name evidence: {names['none'] / people.total():.1%}")
    lines.append(f"Places matched: {rates(dict(places.most_common())) or 'none'}")
    lines.append(f"Businesses, marked in name_match: {matches.total() - people.total():,}")
    return "\n".join(lines)
