"""`pack collapse`: a scored roll, averaged by surname."""

from typing import Any

import pyarrow as pa

from onomast.core.errors import OnomastError
from onomast.core.quoting import literal
from onomast.core.roles import find_column
from onomast.core.settings import Settings
from onomast.engine import open_engine
from onomast.packs.editing import own_credit, replace_names
from onomast.packs.rolls import MIN_COUNT, Roll, shareable
from onomast.packs.spelling import fit_spelling
from onomast.records.intake import take_in
from onomast.reference.manifest import Manifest, PackName, output_groups
from onomast.reference.store import Pack
from onomast.tables.reading import open_frame


def collapse_pack(
    scored_roll: Any,
    pack: PackName = "us",
    *,
    region: str | None = None,
    min_count: int = MIN_COUNT,
    **keywords: Any,
) -> Pack:
    """A pack of surnames alone, in which each has the mean probabilities of its holders.

    A roll with no probability columns is first scored with `pack`. `region` is one of the pack's
    places, or COL=VALUE.
    """
    settings = Settings.of("collapse", keywords)
    with open_engine(pack) as engine:
        slugs = output_groups(engine.manifest)
        others = ["name_match", *(f"p_{g}" for g in slugs), (region or "").partition("=")[0]]
        roll = Roll(engine, take_in(engine, scored_roll, settings, others))
        if not roll.has("last"):
            raise OnomastError("No column holds surnames. Name it with --last-name or --full-name.")
        scores = _score_columns(roll, slugs)
        columns = [f"try_cast({scores.get(g, f'p_{g}')} as double) as p_{g}" for g in slugs]
        in_region = f"{_in_region(roll, region) if region else 'true'} as in_region"
        roll.store_people(roll.scored("geography" if scores else "full"), [*columns, in_region])
        in_range = " and ".join(f"p_{g} >= 0" for g in slugs)
        roll.refuse(
            f"{in_range} and abs(p_{' + p_'.join(slugs)} - 1) < 0.01",
            "probabilities that are missing, or do not add up to 1",
            "Score the roll with `onomast impute`, and pass the same --pack here.",
        )
        sums = ", ".join(f'sum(weight * p_{g}) as "{g}"' for g in slugs)
        names = engine.con.sql(
            f"select last_key as name, count(distinct person) as holders, {sums} from people "
            "where in_region and last_key is not null and weight > 0 group by 1 order by 1"
        ).df()
        manifest = engine.manifest
    n_people = names["holders"].sum()
    if n_people < max(min_count, 1):
        raise OnomastError(
            f"Fewer than {max(min_count, 1)} people have a surname"
            + (
                f' in the region "{region}". Check its spelling.'
                if region
                else ". Give a larger roll."
            )
        )
    where = f" in {region}" if region else ""
    title = f"Mean probabilities of {n_people:,} people{where}, by surname"
    result = Pack(_surnames_only(manifest, where))
    spelling = fit_spelling(names, slugs, min_count)
    return replace_names(
        result, "last", shareable(names, slugs, min_count), spelling, own_credit(title)
    )


def _score_columns(roll: Roll, slugs: list[str]) -> dict[str, str]:
    """The roll's own probability column for each group, or none if it is not scored."""
    headers = roll.records.table.headers
    found = {
        g: roll.records.table.column(h) for g in slugs if (h := find_column(headers, f"p_{g}"))
    }
    if len(found) < len(slugs) and (found or "name_match" in headers):
        missing = ", ".join(f"p_{g}" for g in slugs if g not in found)
        raise OnomastError(
            f"The scored roll lacks {missing}. Pass the --pack that it was scored with."
        )
    return found


def _in_region(roll: Roll, region: str) -> str:
    """The condition that a record is in the region."""
    header, equals, value = region.partition("=")
    if equals:
        column = find_column(roll.records.table.headers, header)
        if column is None:
            raise OnomastError(f'--region names the column "{header}", which the roll lacks.')
        return f"lower({roll.records.text(column)}) = lower({literal(value.strip())})"
    # The region is looked up as a record's place would be.
    engine = roll.engine
    table = open_frame(engine.con, pa.table({"place": [region]}), "region")
    match = engine.scored(table, {"place": "place"}, "geography", evidence=True)
    (place_id,) = engine.row(f"select place_id from ({match})")
    if place_id is None:
        raise OnomastError(
            f'The pack has no place "{region}". Give its code, or choose records by a column, '
            "as in --region COL=VALUE."
        )
    return f"""place_id in (
        with recursive inside(id) as (
            select {literal(place_id)}
            union select places.place_id from ref_places as places join inside on parent_id = id
        ) from inside)"""


def _surnames_only(manifest: Manifest, where: str) -> Manifest:
    """The manifest of the output groups, with nothing that would count a place a second time."""
    spellings = {
        g["slug"]: [g["slug"], g["name"], *g.get("labels", [])] for g in manifest["groups"]
    }
    merged = [
        {
            "name": g["name"],
            "slug": g["slug"],
            "labels": [x for part in g["parts"] for x in spellings[part]],
        }
        for g in manifest.get("merge", [])
    ]
    return {key: value for key, value in manifest.items() if key != "merge"} | {
        "name": f"{manifest['name']}_surnames",
        "title": f"{manifest['title']}: surnames of a scored roll{where}",
        "groups": merged or manifest["groups"],
        "levels": [],
        "weights": {"last": 1},
        # The means are of probabilities that were smoothed already.
        "smoothing": {"names": 0.001},
        "sources": [source | {"table": "scored_roll"} for source in manifest.get("sources", [])],
    }
