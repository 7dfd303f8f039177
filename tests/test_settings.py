"""One spec gives the flags, the keywords and dbt's defaults."""

import pandas as pd
import pytest

import onomast
from onomast.cli import main
from scripts import write_spec


def test_the_macros_have_the_spec_as_it_stands():
    stored = write_spec.PATH.read_text(encoding="utf-8")
    assert stored == write_spec.spec_macro(), "Run scripts/write_spec.py."


@pytest.mark.parametrize("flag", ["--zip", "--method", "--reference", "--out"])
def test_a_second_value_never_replaces_the_first(flag, capsys):
    with pytest.raises(SystemExit):
        main(["run", "in.csv", "--out", "a", flag, "a", flag, "b"])
    assert f"{flag} is given twice" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"outcomes": "y"}, "outcomes is not an option"),
        ({"sheet": "Sheet1"}, "--sheet is for xlsx files"),
        ({"label_map": {"X": "black"}}, "--label needs labels"),
        ({"assume": ["state=NC", "state=VA"]}, "two meanings"),
        ({"split_rule": "best"}, "takes one of"),
    ],
)
def test_an_option_is_honoured_or_refused(keywords, message):
    with pytest.raises(onomast.OnomastError, match=message):
        onomast.impute(pd.DataFrame({"zip": ["19104"]}), **keywords)
