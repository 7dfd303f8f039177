"""`onomast run --profile`: the whole study in each engine, against the same study of a file."""

import re
import subprocess
import sys
from functools import cache

import pytest

from benchmarks.comparing import largest_difference
from onomast.cli import main
from onomast.packs.store import save_pack
from onomast.publish.study import Study
from tests.repository import ROOT
from tests.warehouses.packs import us_cut

ENGINES = ["duckdb", "postgres", "spark"]
TOTALS = str(ROOT / "tests/warehouses/residents.csv")
# Every option but --model and --method, which rule others out. test_postgres.py has those.
OPTIONS = [
    *("--key", "filing_id", "--race", "race", "--ethnicity", "ethnicity", "--by", "court"),
    *("--outcome", "evicted", "--outcome", "Rent", "--weight", "survey_weight"),
    *("--reference", "Black", "--control", "term", "--feature", "term", "--compare", "tool_"),
    *("--cluster", "household", "--case-id", "docket", "--address", "address", "--tract", "tract"),
    *("--assume", "county=42101", "--label", "Z=other", "--labels", "observed", "--min-cell", "5"),
    *("--split-rule", "simple", "--bin-width", "0.25", "--roc-threshold", "0.333", "--note", "A"),
    *("--display", "Rest=aian,other", "--min-labels", "400", "--ignore", "filing_id"),
    *("--benchmark", TOTALS, "--rake-to", TOTALS),
]
RECORD_LEVEL = {"probabilities", "completed_records"}


@pytest.fixture(scope="module")
def pack(records, tmp_path_factory):
    folder = tmp_path_factory.mktemp("pack")
    save_pack(us_cut(records), folder)
    return str(folder)


@pytest.fixture(scope="module")
def expected(records_file, pack, tmp_path_factory):
    out = tmp_path_factory.mktemp("expected")
    assert main(["run", str(records_file), "--out", str(out), "--pack", pack, *OPTIONS]) == 0
    return Study(out)


@pytest.fixture(scope="module")
def studies(servers, pack, tmp_path_factory):
    @cache
    def study(engine):
        folder = tmp_path_factory.mktemp(engine)
        where = [
            *servers(engine).profile(folder),
            "--schema",
            "study",
            "--out",
            str(folder / "out"),
        ]
        assert main(["run", "--relation", "raw.filings", *where, "--pack", pack, *OPTIONS]) == 0
        return Study(folder / "out")

    return study


@pytest.mark.parametrize("engine", ENGINES)
def test_the_study_equals_that_of_a_file(engine, studies, servers, expected):
    study, faults = studies(engine), {}
    assert set(study.tables()) == set(expected.tables()) - RECORD_LEVEL
    for name in set(expected.tables()) - {"provenance", "study_settings"}:
        copies = [servers(engine).sql(f"select * from study.{name}")]
        copies += [study.table(name)] if name not in RECORD_LEVEL else []
        assert len(expected.table(name)), name
        try:
            difference = max(largest_difference(table, expected.table(name)) for table in copies)
            assert difference <= 1e-6, difference
        except AssertionError as error:
            faults[name] = str(error)
    assert not faults
    assert {path.name for path in study.path.iterdir()} == {p.name for p in expected.path.iterdir()}


@pytest.mark.parametrize("engine", ENGINES)
def test_no_name_is_in_the_folder_and_the_source_is_as_it_was(engine, studies, servers, records):
    for path in filter(lambda path: path.is_file(), studies(engine).path.rglob("*")):
        assert not re.search(b"(?i)garciahernandez|acme holdings", path.read_bytes()), path
    assert largest_difference(servers(engine).sql("select * from raw.filings"), records) == 0


def test_check_reads_a_study_in_spark(studies, servers, tmp_path):
    studies("spark")
    where = [*servers("spark").profile(tmp_path), "--schema", "study", "--out", str(tmp_path)]
    assert main(["check", *where, "--min-group-labels", "1"]) == 0


def test_check_audits_what_the_warehouse_holds_now(studies, servers, tmp_path):
    studies("postgres")
    server = servers("postgres")
    check = ["check", *server.profile(tmp_path), "--schema", "study", "--out", str(tmp_path)]
    check += ["--min-group-labels", "1"]
    assert main(check) == 0
    server.sql("update study.completed_records set p_white = p_white + 2 where record_id = 5")
    assert main(check) == 1
    server.sql("update study.completed_records set p_white = p_white - 2 where record_id = 5")


@pytest.mark.parametrize("engine", ENGINES)
def test_the_documented_queries_give_rows(engine, studies, servers):
    studies(engine)
    manual = (ROOT / "docs/reference.md").read_text().partition("\n## Queries\n")[2]
    queries = re.findall(r"(?s)```sql\n(.*?)```", manual)
    assert len(queries) > 5
    for query in queries:
        found = servers(engine).sql(re.sub(r"\b(from|join) (?!raw\.)", r"\1 study.", query))
        assert len(found), query
        assert found.notna().any().all(), query
        if "n_people" in found:
            people = "select count(*) from study.completed_records where not is_business"
            assert found["n_people"].sum() == servers(engine).sql(people).iloc[0, 0]


def test_having_the_extras_does_not_end_a_notebook_or_a_script():
    code = "import onomast.publish.checks.expectations; print('alive')"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "alive\n"
