"""`impute`: a user's rows, with probabilities added."""

import logging
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from onomast.core.errors import OnomastError
from onomast.core.files import whole_file
from onomast.core.settings import SQL_METHODS, Settings
from onomast.engine import MATCHES, Engine, open_engine
from onomast.records.intake import Records, take_in
from onomast.tables import file_format
from onomast.tables.writing import (
    check_output,
    convert,
    needs_converting,
    write_in_order,
)

Matches = Counter[tuple[str, str]]

log = logging.getLogger("onomast")


def impute(frame: Any, method: str | None = None, **keywords: Any) -> Any:
    """The frame, in its order and with its index, and a probability for each group.

    `frame` is a pandas, Polars or Arrow-compatible frame. Keywords are settings, such as
    `split=True`, and roles, such as `last_name="LNAME"`. The method is `full` by default. The
    logger `onomast` is told which columns were used.
    """
    from onomast.tables.frames import as_frame, frame_headers, whole_table, with_columns
    from onomast.tables.ordering import in_order

    settings, others = _prepare(keywords | {"method": method})
    data = as_frame(frame)
    with open_engine(settings.pack) as engine:
        records = take_in(engine, data, settings, others)
        rows, added = _scored(engine, records, settings, frame_headers(data))
        columns = ", ".join(f"{c}::varchar as {c}" if c in MATCHES else c for c in added)
        result = in_order(engine.con, f"select record_id, {columns} from ({rows})", whole_table)
        engine.con.register("result", result)
        log.info(_summary(_count_matches(engine, records, "result")))
    return with_columns(frame, data, result)


def impute_file(source: Path, output: Path, **keywords: Any) -> None:
    """Write `source` to `output` with probabilities added, and log what was used and found."""
    from onomast.core.progress import progress

    settings, others = _prepare(keywords)
    kind = file_format(output)
    check_output(output, [source])
    with open_engine(settings.pack) as engine, whole_file(output) as draft:
        with progress(engine.con, "Reading"):
            records = take_in(engine, source, settings, others)
        table, n_records = records.table, records.n_records
        if kind == "xlsx":
            from onomast.tables.sheets import check_height

            check_height(n_records)
        with progress(engine.con, "Scoring"):
            rows, added = _scored(engine, records, settings, table.headers)
            is_final = not needs_converting(engine.con, table, draft)
            stage = draft if is_final else engine.workdir / "scored.parquet"
            result = write_in_order(engine.con, table, n_records, rows, added, stage, is_final)
            matches = _count_matches(engine, records, result)
        if not is_final:
            with progress(engine.con, "Writing"):
                convert(engine.con, table, result, added, draft)
    log.info(_summary(matches))
    log.info(f"Wrote {n_records:,} records to {output} (method {settings.method}).")


def _prepare(keywords: Mapping[str, Any]) -> tuple[Settings, list[str]]:
    """The settings, with any model and totals read, and the headers that those need."""
    settings = Settings.of("impute", keywords)
    settings.method = settings.method or ("full" if settings.model is None else "learned")
    if settings.model is None and settings.rake_to is None:
        return settings, []
    # This takes half a second to load, so it waits until it is asked for.
    from onomast.learning.corrections import open_corrections

    settings = open_corrections(settings)
    by = settings.rake_to and settings.rake_to.by
    return settings, [*settings.features, *[by] * bool(by)]


def _scored(
    engine: Engine, records: Records, settings: Settings, headers: list[str]
) -> tuple[str, list[str]]:
    """A query for the result, in no order, and the columns that it adds."""
    if settings.method in SQL_METHODS and not (
        records.has_labels or settings.split or settings.rake_to
    ):
        rows = engine.scored(records.table, records.roles, settings.method, settings.explain)
        added = engine.added_columns(settings.explain)
    else:
        from onomast.api.refining import refine

        rows, added = refine(engine, records, settings)
    if taken := [header for header in headers if header.strip().lower() in added]:
        raise OnomastError(
            f'The input already has a column "{taken[0]}", which the output would add. '
            "Rename or remove it."
        )
    return rows, added


def _count_matches(engine: Engine, records: Records, result: str) -> Matches:
    """Count the records by what was found, and refuse a result that has lost any."""
    counts = engine.con.execute(
        f"select name_match, place_match, count(*) from {result} group by all"
    )
    matches = Counter({(name, place): n for name, place, n in counts.fetchall()})
    if matches.total() != records.n_records:
        raise RuntimeError(f"{records.n_records} records went in, and {matches.total()} came out.")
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
