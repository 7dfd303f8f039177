import re
import shutil
import subprocess
from html.parser import HTMLParser

import duckdb
import pandas as pd
import pytest

from onomast import OnomastError
from onomast.publish.report import write_report
from onomast.publish.report.display import merge_shares, read_display_groups


class Page(HTMLParser):
    """A page's text, its tags and the cells of each table row."""

    def __init__(self, html):
        super().__init__()
        self.text, self.tags, self.rows, self.in_cell = "", [], [], False
        self.feed(html)
        self.text = " ".join(self.text.split())

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))
        if tag == "tr":
            self.rows.append([])
        if tag in ("td", "th"):
            self.rows[-1].append("")
            self.in_cell = True

    def handle_endtag(self, tag):
        self.in_cell &= tag not in ("td", "th")

    def handle_data(self, data):
        self.text += data
        if self.in_cell:
            self.rows[-1][-1] += data

    def row(self, title):
        return next(row[1:] for row in self.rows if row[0] == title)


@pytest.fixture(scope="module")
def page(courts):
    return Page((courts.out / "report.html").read_text(encoding="utf-8"))


def report_of(database, folder):
    write_report(database, folder)
    return Page((folder / "report.html").read_text(encoding="utf-8"))


def test_verdicts_come_first_and_the_methods_paragraph_last(page):
    sections = [attributes["id"] for tag, attributes in page.tags if tag == "section"]
    assert sections == [
        *("verdicts", "matches", "comparison", "calibration", "classification"),
        *("shares", "disparities", "roc", "methods"),
    ]


@pytest.mark.parametrize(
    "words",
    [
        "observed by someone else",
        "observed labels in",
        "the national census figures",
        "A name tells nothing of citizenship or residence",
        "A ratio does not show a cause",
        "never inform a decision about a person",
    ],
)
def test_the_report_says_what_a_reader_must_know(page, words):
    assert words in page.text


def test_figures_are_those_of_the_tables(page, courts, table):
    scores = table(courts.database, "method_scores").set_index(["dataset", "method"])
    bisg = scores.loc[(courts.small, "bisg")]
    assert page.row("bisg")[1:4] == [
        f"{bisg['log_loss']:.3f}",
        f"{bisg['brier']:.3f}",
        f"{bisg['accuracy']:.1%}",
    ]
    records = pd.read_csv(courts.out.parent / f"{courts.small}.csv")
    white = ((records["race"] == "W") & (records["ethnicity"] == "Not Hispanic")).mean()
    assert page.row("Always guess White")[3:5] == [f"{white:.1%}", "0.500"]
    assert re.fullmatch(r"0\.\d+ \(0\.\d+ to [01]\.\d+\)", page.row("White and Black")[0])
    for assumption in table(courts.database, "disparity_estimators")["assumption"]:
        assert assumption in page.text


def test_the_report_is_one_file_that_loads_nothing(page):
    assert not {"script", "link", "img", "iframe", "image"} & {tag for tag, _ in page.tags}
    values = [str(value) for _, attributes in page.tags for value in attributes.values()]
    assert not [value for value in values if "//" in value]


def test_chromium_draws_the_report_and_runs_none_of_the_users_text(courts, tmp_path):
    chromium = shutil.which("chromium") or pytest.skip("Chromium is not installed")
    options = ["--headless", "--no-sandbox", f"--user-data-dir={tmp_path}", "--dump-dom"]
    options += ["--disable-background-networking", "--enable-logging=stderr"]
    uri = (courts.out / "report.html").as_uri()
    done = subprocess.run([chromium, *options, uri], capture_output=True, text=True, timeout=120)
    drawn = Page(done.stdout)
    assert "<title>Race and ethnicity study</title>" in done.stdout
    assert courts.hostile in drawn.text
    assert sum(tag == "svg" for tag, _ in drawn.tags) >= 6
    assert ":CONSOLE" not in done.stderr


def test_any_groups_are_shown_by_name_and_merged_for_display(islands, table, tmp_path):
    page = report_of(islands.database, tmp_path)
    assert all(name in page.text for name in islands.groups.values())
    assert "Hispanic" not in page.text
    shares = table(islands.database, "group_shares").query("is_recommended")
    shares = shares[shares["dataset"] == shares["dataset"].min()].set_index("group_name")
    merged = shares.loc[["weka", "moa"], "share"].sum()
    assert page.row("Ground <birds>")[0].startswith(f"{merged:.1%}")
    assert set(pd.read_csv(tmp_path / "group_shares.csv")["group_name"]) == set(islands.groups)


def test_a_study_with_no_labels_says_so_and_publishes_nothing(islands, table, tmp_path):
    copy = shutil.copy(islands.database, tmp_path)
    islands.dbt("-s", "stg_onomast__records+", database=copy, race_ethnicity=None)
    page = report_of(copy, tmp_path)
    assert "coverage was not checked" in page.text
    assert "Comparison of methods" not in page.text
    assert set(table(copy, "verdicts")["verdict"]) == {"caution", "withhold"}


def test_counting_rules_stand_side_by_side_and_failures_to_converge_are_told(courts, tmp_path):
    copy = shutil.copy(courts.database, tmp_path)
    with duckdb.connect(copy) as con:
        con.execute(
            "insert into group_shares select * replace ('first_named' as rule, "
            "share + case group_name when 'black' then 0.04 else 0 end as share, "
            "n_expected * 0.9 as n_expected) from group_shares;"
            "update disparity_estimators set is_converged = estimator != 'birdie'"
        )
    page = report_of(copy, tmp_path)
    assert page.row("Counting rule") == ["Every person counts", "First-named only"]
    assert "at most 4.0 points (Black)" in page.text
    assert "BIRDiE did not converge" in page.text


def test_a_merged_group_is_shown_only_if_the_published_shares_give_it():
    shares = pd.DataFrame(
        {"group_name": list("abcd"), "share": [0.7, 0.2, None, None], "benchmark_share": 0.25}
    ).assign(dataset="x", estimator="e", rule="r", benchmark="b", is_recommended=True)
    shares = shares.assign(label=shares["group_name"], is_suppressed=shares["share"].isna())
    shares = shares.assign(low=shares["share"], high=shares["share"])
    both = merge_shares(shares, {"rest": ["c", "d"]}).set_index("label")
    assert both.loc["rest", ["share", "ratio"]].tolist() == pytest.approx([0.1, 0.2])
    one = merge_shares(shares, {"rest": ["b", "c"]}).set_index("label")
    assert one["share"].isna().to_dict() == {"a": False, "rest": True, "d": True}


def test_display_groups_are_read_from_text_and_checked():
    assert read_display_groups(["A=B=a, b"], "abc") == {"A=B": ["a", "b"]}
    for given, words in [("a,b", "a name and"), ("X=a,z", "are a, b, c"), (["X=a", "Y=a"], "two")]:
        with pytest.raises(OnomastError, match=words):
            read_display_groups(given, "abc")
