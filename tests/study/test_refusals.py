"""What `run` refuses."""

import pandas as pd
import pytest

import onomast
from onomast.api.inputs import name_datasets

RECORDS = pd.DataFrame(
    {
        "surname": ["Quillfeather", "Smith"],
        "zip": ["19104", "60619"],
        "label": ["W", "Martian"],
        "id": [7, 7],
        "w": ["1", ""],
        "zero": [0, 0],
        **{f"t_{g}": "0.5" for g in ("white", "black", "hispanic", "asian", "aian")},
    }
)


@pytest.mark.parametrize(
    ("records", "keywords", "message"),
    [
        (RECORDS, {"race": "rcae"}, '--race names the column "rcae"'),
        (RECORDS, {"outcomes": ["gone:category"]}, '--outcome names the column "gone"'),
        (RECORDS, {"race": "label"}, '"Martian"'),
        (RECORDS, {"race": "surname"}, "holds names"),
        (RECORDS, {"by": "Surname"}, "holds names"),
        (RECORDS, {"by": "surname", "ignore": "surname"}, "holds names"),
        (RECORDS, {"key": "surname"}, "holds names"),
        (RECORDS.assign(label="W"), {"race": "label", "outcomes": "Label"}, "holds labels"),
        (RECORDS, {"outcomes": "id:binary"}, 'the type "binary"'),
        (RECORDS, {"key": "id"}, "blank or repeated in 1 records"),
        (RECORDS, {"weight": "w"}, "first: record 2"),
        (RECORDS, {"weight": "zero"}, "is zero"),
        (RECORDS, {"compare": "t_"}, '"t_other", which no input has'),
        (RECORDS.assign(t_other=["-1", "Quillfeather"]), {"compare": "t_"}, "2 cells"),
        (RECORDS[["label", "id"]], {}, "usual header"),
        (RECORDS[:0], {}, "no records"),
        (RECORDS, {"outcome": "id"}, "outcome is not an option"),
        (RECORDS, {"method": "best"}, "--method takes one of"),
        (RECORDS, {"method": "birdie"}, "needs an outcome"),
        (RECORDS, {"method": "learned"}, "needs labelled records"),
        (RECORDS, {"bin_width": 20}, "--bin-width"),
        ([], {}, "1 to 100 inputs"),
    ],
)
def test_bad_input_gets_a_cause_and_leaves_nothing(tmp_path, records, keywords, message):
    with pytest.raises(onomast.OnomastError) as error:
        onomast.run(records, out=tmp_path / "study", **keywords)
    assert message in str(error.value)
    assert "Quillfeather" not in str(error.value)
    assert not list(tmp_path.iterdir())


def test_datasets_are_named_after_their_files():
    sources = ["x/small.v2.CSV.gz", "2020/cases.csv", "2021/cases.xlsx", RECORDS]
    assert list(name_datasets(sources)) == ["small.v2", "2020/cases", "2021/cases", "records_4"]
    with pytest.raises(onomast.OnomastError, match="Two inputs"):
        name_datasets(["cases.csv", "cases.csv"])


def test_a_folder_without_a_study_says_so(tmp_path):
    with pytest.raises(onomast.OnomastError, match="no study"):
        onomast.Study(tmp_path)
