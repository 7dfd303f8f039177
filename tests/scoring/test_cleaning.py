"""Untidy names and places get the answer of the tidy ones."""

import subprocess
import sys

import pandas as pd
import pytest

from onomast.core.roles import find_roles
from onomast.engine import open_engine

# First, middle and last name: as typed, then as they must be looked up.
NAMES = {
    "case": ("maRia|rosa|mcCall", "MARIA ROSA MCCALL"),
    "padding": ("\u00a0Ann \t|  | Bell\u200b ", "ANN - BELL"),
    "accents": ("Zoë|Thị|Nguyễn", "ZOE THI NGUYEN"),
    "combining accents": ("Rene\u0301||Iba\u0301n\u0303ez", "RENE - IBANEZ"),
    "letters that do not decompose": ("Łukasz|Bjørn|Weiß", "LUKASZ BJORN WEISS"),
    "full width": ("Ｙｕ||ＬＩＵ", "YU - LIU"),
    "lost letter": ("Ann||Pe?a", "ANN - PEA"),
    "other scripts": ("伟|प्रिया|Иванов", "伟 प्रिया ИВАНОВ"),
    "apostrophes": ("Ke’Shawn||D'Amico", "KESHAWN - DAMICO"),
    "spaced particles": ("Ann||de la Rosa", "ANN - DELAROSA"),
    "saint": ("Ann||St.Clair", "ANN - STCLAIR"),
    "suffixes": ("Leon Sr.|III|Bell, Jr., MD", "LEON - BELL"),
    "suffix first": ("Jr. Leon||Bell 3rd", "LEON - BELL"),
    "suffix look-alikes": ("Rajiv||Levi", "RAJIV - LEVI"),
    "degree look-alikes": ("Md||Do", "MD - DO"),
    "degree after a comma": ("Ann||Bell, D.O.", "ANN - BELL"),
    "titles": ("Rev. Dr. Leon||Bell Ph.D.", "LEON - BELL"),
    "initials": ("Daniel A.||Bell", "DANIEL - BELL"),
    "names like missing values": ("Nan||Null", "NAN - NULL"),
    "asides": ("Ann||Bell a/k/a Ford", "ANN - BELL"),
    "others on the lease": ("Ann||Bell and all other occupants", "ANN - BELL"),
    "first of several": ("||Li & Jones", "- - LI"),
    "placeholder first name": ("FNU||Patel", "- - PATEL"),
    "placeholders": ("All Other||Occupants", "- - -"),
    "John Doe": ("John||Doe", "- - -"),
    "a real Doe": ("Comfort||Doe", "COMFORT - DOE"),
    "exported nulls": ("NULL|NULL|NULL", "- - -"),
    "numbers": ("12345||--", "- - -"),
    **{
        f"no middle name: {none}": (f"Ann|{none}|Bell", "ANN - BELL")
        for none in ("NA", "NULL", "NMN", "N/A", "(none)", "n.m.i.")
    },
}
FULL_NAMES = {
    "Bell, Ann Marie": "ANN MARIE BELL",
    "Ann Marie Bell": "ANN MARIE BELL",
    "BELL,ANN": "ANN - BELL",
    "Bell": "- - BELL",
    "Dr. Leon Bell, Jr.": "LEON - BELL",
    "Bell, Jr., Leon": "LEON - BELL",
    "Bell Jr, Dr. Leon T.": "LEON T BELL",
    "Bell, Leon, III": "LEON - BELL",
    "BELL LEON T": "LEON T BELL",
    "SMITH JOHN": "JOHN - SMITH",
    "SMITH JOHN MICHAEL JR": "JOHN MICHAEL SMITH",
    "SMITH JOHN V": "JOHN V SMITH",
    "SMITH JOHN A TR": "JOHN A SMITH",
    "SMITH JOHN ESTATE OF": "JOHN - SMITH",
    "Smith, John, Trustee": "JOHN - SMITH",
    "John Smith, a single man": "JOHN - SMITH",
    "SMITH J A": "J A SMITH",
    "SMITH JOHN & MARY": "JOHN - SMITH",
    "DE LA ROSA MARIA ELENA": "MARIA ELENA DELAROSA",
    "RUIZ-SOTO ANA": "ANA - RUIZSOTO",
    "Nguyen Linh": "LINH - NGUYEN",
    "Jackson Smith": "JACKSON - SMITH",
    "Morgan Kelly": "MORGAN - KELLY",
    "J Smith": "J - SMITH",
    "Leon Bell, DO": "LEON - BELL",
    "Kevin Do": "KEVIN - DO",
    "Do, Kevin": "KEVIN - DO",
    "Ana de la Rosa": "ANA - DELAROSA",
    "Van Bell": "VAN - BELL",
    "Ana Ruiz - Soto": "ANA - RUIZSOTO",
    "Ruiz Soto, Ana": "ANA - RUIZSOTO",
    "Ann & Leon Bell": "ANN - BELL",
    "Mr. and Mrs. Leon Bell": "LEON - BELL",
    "Ann Ford and Leon Bell": "ANN - FORD",
    "Estate of Leon Bell, et al.": "LEON - BELL",
    "Leon Bell dba Acme LLC": "LEON - BELL",
    "Jane Doe": "- - -",
    "Unknown Tenant": "- - -",
}
BUSINESSES = ["Oak Rentals", "Bell & Sons", "Acme, L.L.C.", "City of Troy", "First Union Bank"]
PEOPLE = ["Church", "Banks", "Co", "Lincoln", "Price"]
PLACES = [
    ({"zip": " 19104 "}, "zip:19104"),
    ({"zip": "19104-2204"}, "zip:19104"),
    ({"zip": "191042204"}, "zip:19104"),
    ({"zip": "19104.0"}, "zip:19104"),
    ({"zip": "19,104"}, "zip:19104"),
    ({"zip": '="02139"'}, "zip:02139"),
    ({"zip": "2139"}, "zip:02139"),
    ({"zip": "21394307"}, "zip:02139"),
    ({"zip": "601"}, "zip:00601"),
    ({"zip": "00501"}, "zip:11742"),
    ({"zip": "99999"}, None),
    ({"zip": "K1A 0B1"}, None),
    ({"zip": "09012", "county": "42101"}, "county:42101"),
    ({"zip": "19104", "county": "06037", "state": "CA"}, "zip:19104"),
    ({"county": "6037"}, "county:06037"),
    ({"county": "37", "state": "6"}, "county:06037"),
    ({"county": "orange county", "state": "North Carolina"}, "county:37135"),
    ({"county": "Saint Lucie", "state": "fl"}, "county:12111"),
    ({"county": "Orange"}, None),
    ({"county": "Baltimore", "state": "MD"}, "state:24"),
    ({"county": "12025"}, "county:12086"),
    ({"county": "09110"}, "state:09"),
    ({"tract": "1001020100", "zip": "19104"}, "tract:01001020100"),
    ({"tract": "1400000US01001020100"}, "tract:01001020100"),
    ({"tract": "0201.00", "county": "001", "state": "AL"}, "tract:01001020100"),
    ({"tract": "01001999999"}, "county:01001"),
    ({"tract": "01001999999", "zip": "19104"}, "zip:19104"),
    ({"block_group": "10010201001"}, "block_group:010010201001"),
    ({"block_group": "010010201009"}, "tract:01001020100"),
    ({"block": "10010201001000.0"}, "block_group:010010201001"),
]


def found(rows):
    with open_engine() as engine:
        table = engine.open(pd.DataFrame(rows, dtype="string"))
        roles = find_roles(table.headers, {}, (), engine.manifest)
        result = engine.con.sql(engine.scored(table, roles, evidence=True)).order("record_id").df()
    keys = result[["first_key", "middle_key", "last_key"]].astype("string").fillna("-")
    return result.assign(keys=keys.agg(" ".join, axis=1))


@pytest.fixture(scope="module")
def names():
    roles = ["first_name", "middle_name", "last_name"]
    rows = [dict(zip(roles, typed.split("|"), strict=True)) for typed, _ in NAMES.values()]
    return found(rows).set_axis(list(NAMES))


@pytest.mark.parametrize("kind", NAMES)
def test_names_are_cleaned(names, kind):
    assert names["keys"][kind] == NAMES[kind][1]


def test_full_names_are_parsed():
    assert (
        dict(zip(FULL_NAMES, found({"name": list(FULL_NAMES)})["keys"], strict=True)) == FULL_NAMES
    )


@pytest.mark.parametrize("column", ["last_name", "full_name"])
def test_businesses_are_marked_and_give_no_name_evidence(column):
    result = found({column: [*BUSINESSES, *PEOPLE, None]})
    assert list(result["name_match"]) == ["business"] * 5 + ["last"] * 5 + ["none"]
    assert set(result["p_white"][:5]) == {result["p_white"].iloc[-1]}


def test_the_finest_place_that_matches_is_used():
    result = found([typed for typed, _ in PLACES])["place_id"].fillna("")
    assert list(result) == [place or "" for _, place in PLACES]


def test_double_and_unlisted_names_are_scored_by_what_they_hold():
    surnames = [
        "Quiroga-Zamudio",
        "Quiroga Zamudio",
        "Quirogazamudio",
        "Wroblewskowicz",
        "Okonkwoji",
    ]
    result = found({"last_name": surnames})
    assert list(result["name_match"]) == ["last_parts"] * 3 + ["last_unlisted"] * 2
    assert result["p_hispanic"][:3].nunique() == 1
    assert result["p_hispanic"][0] > 0.9
    assert result["p_white"][3] > 0.9
    assert result["p_black"][4] > 0.5


def test_a_middle_name_may_be_a_surname():
    result = found({"last_name": ["Martin"] * 2, "middle_name": [None, "Villarreal"]})
    assert result["name_match"][1] == "last+middle"
    assert result["p_hispanic"][1] > 3 * result["p_hispanic"][0]


def test_every_reported_case_is_right(shared):
    cases = [shared / "cases" / "check_cases.py", shared / "cases" / "names_and_places.csv"]
    command = [sys.executable, "-m", "onomast", "impute", "{in}", "-o", "{out}"]
    done = subprocess.run([sys.executable, *cases, "--", *command], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
