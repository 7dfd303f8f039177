"""Fill the report's templates with tables that have been made fit to share."""

from collections.abc import Callable, Mapping
from typing import Any

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined

from onomast import __version__
from onomast.publish.report import charts
from onomast.publish.report.display import merge_shares, read_display_groups

BLANK = "–"


def render_page(
    public: Mapping[str, pd.DataFrame],
    datasets: pd.DataFrame,
    groups: pd.DataFrame,
    settings: Mapping[str, Any],
) -> str:
    names: Any = groups.sort_values("position").set_index("group_name")["display_name"].to_dict()
    tables = {name: _labelled(table, names) for name, table in public.items()}
    merges = read_display_groups(settings["display_groups"], list(names))
    tables["group_shares"] = merge_shares(tables["group_shares"], merges)

    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        extensions=["jinja2.ext.do"],
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        where=_where,
        lookup=lambda key, mapping: mapping[key],
        rows=lambda table: table.to_dict("records"),
        distinct=lambda table, column: _none_for_null(table[column].drop_duplicates()),
        count=_format(lambda x: f"{x:,.0f}"),
        score=_format(lambda x: f"{x:.3f}"),
        ratio=_format(lambda x: f"{x:.2f}"),
        percent=_format(lambda x: f"{x:.1%}"),
        points=_format(lambda x: f"{100 * x:+.1f}"),
        number=_format(lambda x: f"{x:,.0f}" if abs(x) >= 1000 else f"{x:.4g}"),
    )
    environment.tests["known"] = pd.notna
    return environment.get_template("report.html").render(
        tables,
        datasets=datasets.to_dict("records"),
        names=names,
        merges=merges,
        settings=settings,
        min_cell=int(settings["min_cell"]),
        charts=charts,
        concat=pd.concat,
        version=__version__,
    )


def _labelled(table: pd.DataFrame, names: Mapping[str, str]) -> pd.DataFrame:
    """A table of groups in the pack's order, with each group's name to show as `label`."""
    if "group_name" not in table:
        return table
    order = {slug: position for position, slug in enumerate(names)}
    columns = [column for column in ("group_name", "other_group") if column in table]
    table = table.sort_values(columns, key=lambda slugs: slugs.map(order), kind="stable")
    return table.assign(label=table["group_name"].map(names))


def _where(table: pd.DataFrame, **values: object) -> pd.DataFrame:
    """The rows that have all the values, where None asks for a null."""
    for column, value in values.items():
        table = table[table[column].isna() if value is None else table[column] == value]
    return table


def _none_for_null(values: pd.Series) -> list[Any]:
    return [None if pd.isna(value) else value for value in values]


def _format(text: Callable[[float], str]) -> Callable[[Any], str]:
    return lambda value: BLANK if pd.isna(value) else text(value)
