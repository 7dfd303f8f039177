import json

import pandas as pd
import pytest
from onomast.labels import with_labels

from onomast import OnomastError
from onomast.core.roles import LABEL_ROLES
from onomast.engine import open_engine


def reader(pack):
    with open_engine(pack) as engine:

        def read(label_map=None, **columns):
            table = engine.open(pd.DataFrame(columns))
            roles = {role: role for role in LABEL_ROLES if role in columns}
            rows = with_labels(engine, f"from {table.view}", table, roles, label_map or {})
            labels = f"select group_label, race_label, is_hispanic from ({rows}) order by record_id"
            return engine.con.execute(labels).fetchall()

        yield read


@pytest.fixture(scope="module")
def read():
    yield from reader("us")


def test_two_fields_become_one_group(read):
    cases = [
        ("B", "NL", ("black", "black", False)),
        (" black or  AFRICAN-AMERICAN ", "Not Hispanic or Latino", ("black", "black", False)),
        ("White", "HL", ("hispanic", "white", True)),
        ("Native Hawaiian or Other Pacific Islander", "No", ("asian", "asian", False)),
        ("Two or More Races", "Non-Hispanic", ("other", "other", False)),
        ("White", None, (None, "white", None)),
        ("White", "Unknown", (None, "white", None)),
        ("", "Y", ("hispanic", None, True)),
        ("Unknown", "N", (None, None, False)),
        ("Other/Unknown", "n/a", (None, None, None)),
        ("Hispanic", "N", ("hispanic", None, True)),
        ("White, not of Hispanic origin", "", ("white", "white", False)),
    ]
    race, ethnicity, expected = map(list, zip(*cases, strict=True))
    assert read(race=race, ethnicity=ethnicity) == expected


def test_a_label_may_carry_its_code(read):
    typed = ["2 - Black", "01=White", "A - Asian", "White (W)", "9: Unknown", "Black alone"]
    groups = [group for group, _, _ in read(race_ethnicity=typed)]
    assert groups == ["black", "white", "asian", "white", None, "black"]
    with pytest.raises(OnomastError, match="Non - White"):
        read(race_ethnicity=["Non - White"])


def test_1_is_not_yes_where_another_code_is(read):
    with pytest.raises(OnomastError, match='not recognised: "1"'):
        read({"2": "hispanic"}, ethnicity=["1", "2"])
    with pytest.raises(OnomastError, match='not recognised: "0"'):
        read({"1": "hispanic", "2": "hispanic"}, ethnicity=["0", "1", "2"])
    for mapped in {"2": "not_hispanic"}, {"1": "hispanic", "2": "not_hispanic"}:
        assert [row[2] for row in read(mapped, ethnicity=["1", "2"])] == [True, False]


def test_a_combined_field_says_who_is_not_hispanic(read):
    assert read(race_ethnicity=["W", "Latino", "NH Black", "Hispanic (White)", "Refused", "?"]) == [
        ("white", "white", False),
        ("hispanic", None, True),
        ("black", "black", False),
        ("hispanic", "white", True),
        (None, None, None),
        (None, None, None),
    ]


@pytest.mark.parametrize("values", [[True, False, None], [1.0, 0.0, None], ["TRUE", "f", " "]])
def test_ethnicity_may_be_a_flag(read, values):
    assert [row[2] for row in read(ethnicity=values)] == [True, False, None]


def test_a_code_may_mean_one_thing_in_each_field(read):
    codes = {1: "white", "2": "Black", "ethnicity:2": "not_hispanic", "-1": "unknown", "A": "aian"}
    assert read(codes, race=["1", "2", "-1", "a"], ethnicity=["1", "2", "-1", "0"]) == [
        ("hispanic", "white", True),
        ("black", "black", False),
        (None, None, None),
        ("aian", "aian", False),
    ]


@pytest.mark.parametrize(
    ("columns", "label_map", "message"),
    [
        ({"race": ["W", "X", "it's {{ 1 }}"]}, {}, '"X", "it\'s {{ 1 }}". Map each with --label'),
        ({"race": ["A"]}, {"A": "aain"}, '"A"'),
        ({"race": ["yes"]}, {}, '"yes"'),
        ({"ethnicity": ["-1", "1.5"]}, {}, '"-1", "1.5"'),
        ({"ethnicity": ["White"]}, {}, "--race-ethnicity"),
    ],
)
def test_what_is_not_recognised_is_listed(read, columns, label_map, message):
    with pytest.raises(OnomastError) as error:
        read(label_map, **columns)
    assert message in str(error.value)


def test_a_column_of_names_is_not_listed(read):
    with pytest.raises(OnomastError, match="right column") as error:
        read(race=[f"Quillfeather {i}" for i in range(50)])
    assert "Quillfeather" not in str(error.value)


def test_a_merged_pack_knows_its_parts():
    for read in reader("us4"):
        found = read(race_ethnicity=["Asian", "aian", "Multiracial", "B"])
        assert [row[0] for row in found] == ["other", "other", "other", "black"]


def test_another_country_has_its_own_spellings_and_codes(tmp_path):
    groups = [
        {"name": "Māori", "slug": "maori", "labels": ["2"]},
        {"name": "Asian (other)", "slug": "asian", "labels": ["4"]},
        {"name": "Chinese", "slug": "chinese", "labels": ["42"]},
    ]
    manifest = {"format": 1, "name": "three", "groups": groups, "levels": [], "rules": {}}
    manifest |= {"label_prefixes": True, "missing_labels": ["99"]}
    (tmp_path / "pack.json").write_text(json.dumps(manifest))
    (tmp_path / "last_names.csv").write_text("name,maori,asian,chinese\nLI,1,2,30\n")
    for read in reader(tmp_path):
        found = read(ethnicity=["MĀORI", "maori", "42111", "43100", "99999", "asian other"])
        assert [row[0] for row in found] == ["maori", "maori", "chinese", "asian", None, "asian"]
        with pytest.raises(OnomastError, match="Hispanic"):
            read(race=["Hispanic"])
