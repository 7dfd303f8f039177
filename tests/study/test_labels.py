import json

import pandas as pd
import pytest

from onomast import OnomastError
from onomast.core.roles import LABEL_ROLES
from onomast.engine import open_engine
from onomast.records.labels import read_labels, with_labels
from onomast.tables.reading import open_frame


def reader(pack):
    with open_engine(pack) as engine:

        def read(label_map=None, headers=None, **columns):
            roles = {
                role: (headers or {}).get(role, role) for role in LABEL_ROLES if role in columns
            }
            table = open_frame(engine.con, pd.DataFrame(columns).rename(columns=roles), "source")
            read.notes = read_labels(engine, table, roles, label_map or {})
            rows = with_labels(f"from {table.view}", table, roles)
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


def test_a_cell_may_hold_several_answers(read):
    cases = {
        "White; Black or African American": "other",
        "Black/African American, White": "other",
        "Asian | Hispanic or Latino": "hispanic",
        "Hispanic, Latino or Spanish origin; White": "hispanic",
        "Chinese and Filipino": "asian",
        '["White", "Asian"]': "other",
        "White; Unknown;": "white",
        "W,B": "other",
    }
    assert [group for group, *_ in read(race_ethnicity=list(cases))] == list(cases.values())
    with pytest.raises(OnomastError, match='"W/M"'):
        read(race_ethnicity=["W/M", "White", "Black"])


def test_standard_codes_and_wordings_are_known(read):
    cases = [
        ("2106-3", "2186-5", "white"),
        ("2054-5^Black or African American^CDCREC", "N", "black"),
        ("2047-9", "2186-5", "asian"),
        ("1002-5", "2148-5", "hispanic"),
        ("ASKU", "Ethnicity Not Available", None),
        ("2 or more minority races", "Not Hispanic or Latino", "other"),
        ("Eskimo & Aleut", "Unknown/NotStated", None),
        ("Unanswered", "Puerto Rican", "hispanic"),
        ("White (Not Hispanic or Latino) (United States of America)", "", "white"),
    ]
    race, ethnicity, groups = map(list, zip(*cases, strict=True))
    assert [group for group, *_ in read(race=race, ethnicity=ethnicity)] == groups


def test_bare_codes_are_read_only_under_their_own_form_s_headers(read):
    answers = {"race": ["5", "3", "22", "6", "5"], "ethnicity": ["2", "2", "2", "3", "11"]}
    hmda = {"race": "applicant_race-1", "ethnicity": "Applicant Ethnicity 1"}
    groups = [group for group, *_ in read(headers=hmda, **answers)]
    assert groups == ["white", "black", "asian", None, "hispanic"]
    with pytest.raises(OnomastError, match="not recognised"):
        read(**answers)


def test_middle_eastern_answers_count_as_white_and_that_is_told(read):
    assert read(race_ethnicity=["Middle Eastern or North African"])[0][0] == "white"
    assert "2020 census" in read.notes[0]
    read(race_ethnicity=["White"])
    assert read.notes == []
    assert read({"MENA": "other"}, race_ethnicity=["MENA"])[0][0] == "other"
    assert read.notes == []


def test_an_unknown_value_gets_its_likely_label(read):
    known = ["White", "Black", "Asian", "Other"]
    with pytest.raises(OnomastError) as error:
        read(race_ethnicity=[*known, "Whtie", "Non-Hispanic origin person", "Pt refused it"])
    for label in "Whtie=white", "Non-Hispanic origin person=not_hispanic", "Pt refused it=unknown":
        assert f'--label "{label}"' in str(error.value)


@pytest.mark.parametrize("names", [["Kowalski", "White", "Tran"], ["Ann Kowalski"]])
def test_a_column_of_names_is_never_quoted(read, names):
    with pytest.raises(OnomastError, match="may be names") as error:
        read(race=names)
    assert "Kowalski" not in str(error.value)


def test_several_answers_may_each_have_a_code(read):
    cells = ["1 - White;2 - Black", "1 - White; 4 - Hispanic", "[1 - White]"]
    assert [group for group, *_ in read(race_ethnicity=cells)] == ["other", "hispanic", "white"]
