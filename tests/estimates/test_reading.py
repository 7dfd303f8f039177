"""How outcomes are typed and refused. One parsed project reads a file that each test rewrites."""

import json

import pandas as pd
import pytest
from dbt.cli.main import dbtRunner

from onomast.core.project import PROJECT

GOOD = {"y": ["yes", "no"], "amount": ["1", "2"], "c": ["a", "b"], "s": ["a", "b"]}


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reading")
    source = folder / "records.parquet"
    settings = {
        "relation": f"read_parquet('{source}')",
        "outcomes": ["y", "amount:number"],
        "controls": ["c"],
        "by": "s",
    }
    variables = json.dumps({f"onomast_{name}": value for name, value in settings.items()})
    flags = ["--project-dir", str(PROJECT), "--profiles-dir", str(PROJECT), "--vars", variables]
    flags += ["--target-path", str(folder), "--log-path", str(folder), "--log-level", "none"]
    flags += ["--no-write-json", "--no-send-anonymous-usage-stats"]

    def build(**columns):
        n = max(map(len, columns.values()))
        cells = {name: (values * n)[: max(n, 2)] for name, values in (GOOD | columns).items()}
        pd.DataFrame(cells, dtype="str").assign(last_name="Quillfeather").to_parquet(source)
        done = runner.invoke(["run", "-s", "stg_onomast__records", "int_values__read", *flags])
        return next((node.message for node in done.result if node.status == "error"), None)

    def readings(**columns):
        assert build(**columns) is None
        shown = runner.invoke(["show", "-s", "int_values__read", "--limit", "-1", *flags])
        assert shown.success, shown.exception
        return pd.DataFrame(map(dict, shown.result[0].agate_table)).set_index("column_id")

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ONOMAST_DATABASE", str(folder / "onomast.duckdb"))
        runner = dbtRunner(dbtRunner().invoke(["parse", *flags]).result)
        assert runner.invoke(
            ["run", "-s", "+stg_onomast__records", "--exclude", "stg_onomast__records", *flags]
        ).success
        readings.refusal = build
        yield readings


def test_spellings_of_yes_no_blanks_and_numbers(read):
    yes, no = ["Yes", " y", "TRUE", "t", "1", "1.0"], ["NO", "n", "False", "F", "0", "0.0"]
    amounts = {
        "$1,200": 1200,
        "-3.5": -3.5,
        "1e3": 1000,
        ".5": 0.5,
        "12%": 12,
        "(300)": -300,
        "$ (1,250.50)": -1250.5,
        "45.00-": -45,
        "\u22127": -7,
        "$ -": 0,
        "NZ$ 1\u00a0250": 1250,
        "1,000,000.25": 1e6 + 0.25,
    }
    rows = read(
        y=[*yes, *no, "NA", "n/a", "Unknown", "\u00a0", "", None],
        amount=[*amounts, "NaN", "Not reported"],
        c=["1", "2.0", "2", "2"],
    )
    answers = rows.loc["outcome_1"]
    assert set(answers.column_type) == {"yes_no"}
    assert dict(zip(answers.raw_value, answers.level, strict=True)) == {
        text.strip(): "yes" if text in yes else "no" for text in yes + no
    }
    numbers = rows.loc["outcome_2"]
    assert dict(zip(numbers.raw_value, map(float, numbers.number), strict=True)) == amounts
    assert sorted(map(str, rows.loc["control_1"].level)) == ["1", "2", "2"]


def test_categories_ignore_case_and_decimal_commas_are_read(read):
    rows = read(
        y=["Search", "search", "Search", "None", "Unknown", "O'Neil {{ 1 }}"],
        amount=["1,5", "1.200", "2,250"],
    )
    assert set(rows.loc["outcome_1"].level) == {"Search", "None", "Unknown", "O'Neil {{ 1 }}"}
    assert sorted(map(float, rows.loc["outcome_2"].number)) == [1.5, 2.25, 1200]


def test_whole_amounts_that_repeat_are_numbers(read):
    rows = read(y=[str(i * i % 1999 * 7) for i in range(1500)])
    assert set(rows.loc["outcome_1"].column_type) == {"number"}


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"y": ["1", "2", "3"]}, '--outcome "y:category"'),
        ({"y": ["Y", "yes", ""]}, '"y" is constant'),
        ({"y": ["1.200", "350", "12.345"]}, "may part thousands"),
        ({"y": ["7", "7"]}, '"y" is constant'),
        ({"y": ["", "NA"]}, "blank in every record"),
        ({"y": [str(i * 13) for i in range(2000)]}, "looks like an identifier"),
        ({"y": [str(i // 2) for i in range(4000)]}, "looks like an identifier"),
        ({"y": [f"Quillfeather{i}" for i in range(2000)]}, "2000 different values"),
        ({"y": [f"{i:05}" for i in range(40)]}, "40 different values"),
        ({"y": [*map(str, range(50)), "Quillfeather"]}, "not a number in 1 of"),
        ({"amount": ["1", "2", "Quillfeather"]}, '"amount" is not a number in 1 of'),
        ({"c": [f"judge {i}" for i in range(101)]}, "limit is 100"),
        ({"s": list(map(str, range(301)))}, "limit is 300"),
    ],
)
def test_unusable_columns_are_refused_without_their_values(read, columns, message):
    refusal = read.refusal(**columns)
    assert message in refusal
    assert "Quillfeather" not in refusal
