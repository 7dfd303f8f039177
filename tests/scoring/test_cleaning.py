"""Untidy names and places get the answer of the tidy ones."""

import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import onomast
from onomast.engine import open_engine
from onomast.tables.reading import open_frame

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
    "a spreadsheet's errors": ("#VALUE!|#DIV/0!|#NULL!", "- - -"),
    "a title written out": ("Doctor Leon||Bell", "LEON - BELL"),
    "a suffix written out": ("Paulo||Barbosa Filho", "PAULO - BARBOSA"),
    "titles and suffixes that are names": ("Pastor||Senior", "PASTOR - SENIOR"),
    "a first name that is a suffix": ("Junior||Judge Bell", "JUNIOR - JUDGEBELL"),
    "a stand-in cut in two": ("Not||Provided", "- - -"),
    "a joining word as a middle name": ("Ana|de la|Rosa", "ANA - ROSA"),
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
    "TAXPAYER OF 12 OAK ST": "- - -",
    "Property Owner": "- - -",
    "Owner of Record": "- - -",
    "NOT ON FILE": "- - -",
    "No Name": "- - -",
    "#NUM!": "- - -",
    "Leon Bell or current resident": "LEON - BELL",
    "John Doe #2": "- - -",
    "Jane Doe 1-10": "- - -",
    "Senora Bell": "SENORA - BELL",
    "Señora Ana Bell": "ANA - BELL",
    "Leon Bell Junior": "LEON - BELL",
    "Bell Junior, Leon": "LEON - BELL",
    "Bell, Leon Senior": "LEON - BELL",
    "Leon Bell the Third": "LEON - BELL",
    "Leon Senior": "LEON - SENIOR",
    "Leon T Senior": "LEON T SENIOR",
    "Judge Leon Bell": "LEON - BELL",
    "Reverend Bell": "- - BELL",
    "Judge, Leon Tom": "LEON TOM JUDGE",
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
    ({"county": "City of Baltimore", "state": "MD"}, "county:24510"),
    ({"county": "County of Baltimore", "state": "MD"}, "county:24005"),
    ({"county": "Cook Co.", "state": "IL"}, "county:17031"),
    ({"county": "Cook County, Illinois"}, "county:17031"),
    ({"county": "Brooklyn", "state": "NY"}, "county:36047"),
    ({"address": "5 Calle Sol, Tijuana, BC 22003"}, None),
    ({"address": "1 Oak St, Apt B, Philadelphia 19104"}, "zip:19104"),
    ({"county": "Ft. Bend", "state": "Tex."}, "county:48157"),
    ({"county": "057 - Dallas", "state": "TX"}, "county:48113"),
    ({"county": "Dallas (57)", "state": "TX"}, "county:48113"),
    ({"county": "San Francisco City and County", "state": "Calif."}, "county:06075"),
    ({"address": "1 Oak St\nBoston, MA 02116\n(42.35, -71.07)"}, "zip:02116"),
    ({"county": "Sainte Genevieve", "state": "MO"}, "county:29186"),
    ({"county": "Orleans County", "state": "LA"}, "county:22071"),
    ({"tract": "09110501500"}, "tract:09003501500"),
    ({"tract": "5015.00", "county": "110", "state": "CT"}, "tract:09003501500"),
    ({"block_group": "091105015001"}, "block_group:090035015001"),
    ({"tract": "Census Tract 301", "county": "36047"}, "tract:36047030100"),
    ({"tract": "201.1", "county": "06059"}, "county:06059"),
    ({"zip": "28001", "state": "Madrid"}, None),
    ({"zip": "19104", "state": "Pensylvania"}, "zip:19104"),
    ({"zip": "19104", "state": "unknown"}, "zip:19104"),
    ({"zip": "19104", "state": "NJ"}, "zip:19104"),
    ({"zip": "6010", "state": "WA", "country": "Australia"}, None),
    ({"zip": "19104", "country": "U.S.A."}, "zip:19104"),
    ({"zip": "00926", "country": "Puerto Rico"}, "zip:00926"),
    ({"zip": "19104", "state": "PA", "country": "Mexico"}, "zip:19104"),
    ({"address": "1 Oak St, Philadelphia, Pa. 19104-2204, USA"}, "zip:19104"),
    ({"address": "1 Oak St\nBoston MA 02116"}, "zip:02116"),
    ({"address": "1 Oak St, Akron, Ohio"}, "state:39"),
    ({"address": "19104 Oak Rd, Houston TX"}, "state:48"),
    ({"address": "1 Oak St, Houston, TX 99999"}, "state:48"),
    ({"address": "1 Oak St, Boston, MA 02116", "zip": "19104"}, "zip:19104"),
    ({"address": "1 Oak St, Rear", "zip": "19104"}, "zip:19104"),
    ({"address": "PO Box 19104"}, None),
    ({"address": "12 Oak Ct"}, None),
    ({"address": "Apt 4, 12 Oak Ct"}, None),
    ({"address": "12 Oak St, NE"}, None),
    ({"address": "Calle Mayor 5, 28001 Madrid"}, None),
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
        table = open_frame(engine.con, pd.DataFrame(rows, dtype="string"), "source")
        roles = {"full_name" if header == "name" else header: header for header in table.headers}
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


@pytest.mark.parametrize(
    ("group", "first", "second"),
    [("asian", "Ha", "Le"), ("asian", "Li", "Chen"), ("hispanic", "Cruz", "Quintanilla")],
)
def test_two_surnames_that_agree_count_for_no_less_than_either(group, first, second):
    *alone, both = found({"last_name": [first, second, f"{first}-{second}"]})[f"p_{group}"]
    assert both >= max(alone) - 1e-9


def test_a_joining_word_is_no_surname():
    p = found({"last_name": ["Zamudio Quiroga", "Zamudio de Quiroga", "Zamudio vda. de Quiroga"]})
    assert p["p_hispanic"].round(12).nunique() == 1


@pytest.mark.parametrize("method", ["surname", "bisg", "bifsg"])
def test_the_textbook_methods_take_the_first_listed_part(method):
    typed = ["Ruiz-Smith", "Smith Ruiz", "Xqzw-Ruiz", "de la Rosa Smith", "Xqzw-Wqzx"]
    read = ["Ruiz", "Smith", "Ruiz", "Delarosa", "Xqzw"]
    double, single = (
        onomast.impute(pd.DataFrame({"last_name": names, "zip": "19104"}), method)
        for names in (typed, read)
    )
    pd.testing.assert_frame_equal(double.filter(regex="^p_"), single.filter(regex="^p_"))
    assert list(double["name_match"]) == ["last_parts"] * 4 + ["last_unlisted"]


def test_a_middle_name_may_be_a_surname():
    result = found({"last_name": ["Martin"] * 2, "middle_name": [None, "Villarreal"]})
    assert result["name_match"][1] == "last+middle"
    assert result["p_hispanic"][1] > 3 * result["p_hispanic"][0]


def test_every_reported_case_is_right(shared):
    cases = [shared / "cases" / "check_cases.py", shared / "cases" / "names_and_places.csv"]
    command = [sys.executable, "-m", "onomast", "impute", "{in}", "-o", "{out}"]
    done = subprocess.run([sys.executable, *cases, "--", *command], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


def test_every_reported_fault_is_mended(shared):
    folder, command = shared / "faults", Path(sys.executable).with_name("onomast")
    check = [sys.executable, folder / "check_faults.py", folder, command]
    done = subprocess.run(check, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
