"""The report's charts, as SVG. Series differ in marker as well as colour, for print."""

import io
import math
import re
import textwrap
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import matplotlib as mpl
import pandas as pd
from markupsafe import Markup
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

# Okabe and Ito's palette for colour-blind readers, less its yellow.
LEAD = {"color": "#0072b2", "marker": "o", "markersize": 6, "linewidth": 2.2, "zorder": 5}
COLOURS = ["#d55e00", "#009e73", "#e69f00", "#cc79a7", "#56b4e9", "#000000", "#777777"]
MARKERS = "s^vDx+P*<>"
WIDTH = 9
STYLE = {
    "svg.fonttype": "none",
    "svg.hashsalt": "onomast",
    "text.parse_math": False,
    "text.usetex": False,
    "font.size": 9,
    "axes.titlesize": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
}


def curves(table: pd.DataFrame, dataset: str, lead: str, titles: Mapping[str, str]) -> Markup:
    """A panel for each `label` and a line for each `method`. `titles` names the x and y columns."""
    x, y = titles
    # A method looks the same in every dataset, unless it leads there.
    styles = {method: _style(n) for n, method in enumerate(table["method"].unique(), 1)}
    styles = {lead: LEAD} | styles | {lead: LEAD}
    table = table[table["dataset"] == dataset]
    panels = list(table.dropna(subset=[x, y]).groupby("label", sort=False))
    if not panels:
        return Markup()
    columns = 3 if len(panels) in (1, 2, 3, 5, 6, 9) else 4
    rows = math.ceil(len(panels) / columns)
    height = 2.35 * rows + 0.9
    with _figure(height) as (figure, render):
        grid = figure.add_gridspec(
            rows, columns, left=0.07, right=0.98, bottom=0.55 / height, top=1 - 0.8 / height
        )
        grid.update(hspace=0.4, wspace=0.25)
        handles = {}
        for cell, (label, points) in enumerate(panels):
            axes = figure.add_subplot(grid[cell], xlim=(-0.03, 1.03), ylim=(-0.03, 1.03))
            axes.set(xticks=[0, 0.5, 1], yticks=[0, 0.5, 1])
            axes.set_title(textwrap.fill(str(label), 110 // columns), y=1)
            axes.plot([0, 1], [0, 1], color="#999999", linestyle=":", linewidth=1)
            for method, line in points.sort_values([x, y]).groupby("method"):
                style = styles[method] | {"markevery": math.ceil(len(line) / 6)}
                (handles[method],) = axes.plot(line[x].to_numpy(), line[y].to_numpy(), **style)
        figure.supxlabel(titles[x], y=0.08 / height, fontsize=10)
        figure.supylabel(titles[y], x=0.005, fontsize=10)
        shown = [method for method in styles if method in handles]
        figure.legend([handles[m] for m in shown], shown, loc="upper center", ncols=6)
        return render()


def intervals(table: pd.DataFrame, lead: str, title: str, is_share: bool = True) -> Markup:
    """A row for each `label`: a mark at the `value` of each `series`, and the lead's interval."""
    table = table.dropna(subset="value")
    if table.empty:
        return Markup()
    labels = list(table["label"].unique())
    series = sorted(table["series"].unique(), key=lambda name: name != lead)
    top = 0.1 + 0.22 * math.ceil(len(series) / 4)
    height = 0.42 * len(labels) + 0.55 + top
    with _figure(height) as (figure, render):
        axes = figure.add_axes((0.26, 0.5 / height, 0.72, 1 - (0.55 + top) / height))
        handles = []
        for position, name in enumerate(series):
            marks = table[table["series"] == name]
            row = marks["label"].map(labels.index).to_numpy(float)
            if name == lead:
                axes.hlines(row, marks["low"], marks["high"], color=LEAD["color"], linewidth=2.2)
            style = _style(position) | {"linestyle": "none", "markersize": 6}
            handles += axes.plot(marks["value"].to_numpy(), row + 0.3 * (name != lead), **style)
        axes.set_yticks(range(len(labels)), [textwrap.fill(label, 32) for label in labels])
        axes.set(ylim=(len(labels) - 0.4, -0.5), xlabel=title)
        axes.grid(axis="x", color="#e3e3e3")
        if is_share:
            # Least squares may give a share beyond 100%, which the tables show.
            left, right = axes.get_xlim()
            axes.set_xlim(max(left, -0.02), min(right, 1.02))
            axes.xaxis.set_major_formatter(PercentFormatter(1))
        figure.legend(handles, [name[:36] for name in series], loc="upper right", ncols=4)
        return render()


def _style(position: int) -> dict[str, Any]:
    if position == 0:
        return LEAD
    return {
        "color": COLOURS[(position - 1) % len(COLOURS)],
        "marker": MARKERS[(position - 1) % len(MARKERS)],
        "markerfacecolor": "none",
        "markersize": 4.5,
        "linewidth": 0.8,
    }


@contextmanager
def _figure(height: float) -> Iterator[tuple[Figure, Callable[[], Markup]]]:
    """A figure, and a function that gives it as an element for HTML."""

    def render() -> Markup:
        svg = io.StringIO()
        figure.savefig(svg, format="svg")
        # The prologue and metadata are for files, and ids would repeat from chart to chart.
        element = svg.getvalue()[svg.getvalue().index("<svg") :]
        element = re.sub("(?s)<metadata>.*?</metadata>", "", element, count=1)
        element = re.sub(' xmlns(:xlink)?="[^"]*"', "", element, count=2)
        return Markup(re.sub('<g id="[^"]*"', "<g", element))

    with mpl.rc_context(STYLE), warnings.catch_warnings():
        # The reader's browser draws the text, with fonts of its own.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        figure = Figure(figsize=(WIDTH, height))
        yield figure, render
