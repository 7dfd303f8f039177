"""The FARS staging example, on its mock files."""

import shutil
import subprocess
import sys
from pathlib import Path

import duckdb
import pandas as pd
import pytest

import onomast

EXAMPLE = Path(__file__).resolve().parents[2] / "examples" / "fars"


def build(project):
    command = [sys.executable, "-m", "dbt.cli.main", "build", "--profiles-dir", "."]
    return subprocess.run(command, cwd=project, capture_output=True, text=True)


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = shutil.copytree(EXAMPLE, tmp_path_factory.mktemp("example") / "fars")
    # Recent files have a byte-order mark or Windows bytes in their text columns.
    race, person = folder / "mock/2020/Race.CSV", folder / "mock/2020/person.csv"
    race.write_bytes(b"\xef\xbb\xbf" + race.read_bytes())
    person.write_bytes(person.read_bytes().replace(b"New Mexico", b"New M\xe9xico \x96"))
    result = build(folder)
    assert result.returncode == 0, result.stdout
    return folder


@pytest.fixture(scope="module")
def people(project):
    frame = pd.read_parquet(project / "fars_people.parquet").set_index("person_id")
    return frame.astype(object).where(frame.notna(), None)


def test_labels_follow_the_codes_before_and_after_2019(people):
    assert people["race_ethnicity"].to_dict() == {
        "2008-10001-1-1": "white",
        "2008-10001-1-2": "black",  # origin unknown
        "2008-60001-0-1": "hispanic",  # race unknown
        "2008-60001-1-1": None,  # survived
        "2018-10001-1-1": "hispanic",  # white too
        "2018-40001-1-1": "other",
        "2018-40001-1-2": None,  # not Hispanic, race unknown
        "2018-480001-0-1": "other",
        "2020-10001-1-1": "black",
        "2020-10001-1-2": "other",  # two races
        "2020-10001-2-1": None,  # survived
        "2020-350001-1-1": "hispanic",
        "2020-420001-1-1": None,  # redacted
        "2020-480001-0-1": "other",  # one race of several
    }


def test_unknown_codes_are_null_and_places_keep_their_zeros(people):
    columns = ["age", "county", "crash_hour"]
    assert people.loc["2008-10001-1-1", columns].tolist() == [None, "01073", 0]
    assert people.loc["2018-10001-1-1", columns].tolist() == [99, None, 7]
    assert people.loc["2008-60001-0-1", columns].tolist() == [34, "06037", None]
    assert people.loc["2008-60001-1-1", ["sex", "person_type"]].tolist() == [None, None]


def test_every_county_is_one_that_the_pack_knows(project, tmp_path):
    copy = shutil.copytree(project, tmp_path / "fars")
    # FARS's state and county, and their FIPS code: San Juan, Florida (the municipio), all of
    # Puerto Rico, St. Croix, Dade before it was renamed, and no county at all.
    codes = {(43, 127): "72127", (43, 54): "72054", (43, 72): None, (52, 10): None}
    codes |= {(12, 25): "12025", (1, 0): None, (1, 997): None, (1, 998): None}
    with (copy / "mock/2018/person.csv").open("a") as file:
        for case, (state, county) in enumerate(codes):
            file.write(f"{state},{case},1,1,{county},7,30,2,1,4,0,1,6\n")
    assert build(copy).returncode == 0
    people = pd.read_parquet(copy / "fars_people.parquet").set_index("crash_id")
    added = people.loc[[f"2018-{case}" for case in range(len(codes))]]
    assert added["county"].fillna("").tolist() == [code or "" for code in codes.values()]
    assert added["state"].tolist()[:4] == ["72", "72", "72", "78"]
    scored = onomast.impute(people[["county"]].dropna(), "geography")
    assert set(scored["place_match"]) == {"county"}


def test_unknown_origins_are_counted(project, monkeypatch):
    monkeypatch.chdir(project)
    with duckdb.connect("fars.duckdb", read_only=True) as con:
        rows = con.sql("select * from label_coverage").fetchall()
    assert rows == [(2008, 4, 3, 3, 1), (2018, 4, 4, 3, 0), (2020, 6, 5, 4, 1)]


def test_a_missing_race_file_fails_the_build(project, tmp_path):
    copy = shutil.copytree(project, tmp_path / "fars")
    (copy / "mock/2020/Race.CSV").unlink()
    result = build(copy)
    assert result.returncode != 0
    assert "FAIL 1 years_since_1999_have_labels" in result.stdout
