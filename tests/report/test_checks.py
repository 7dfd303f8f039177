import re
import shutil
from xml.etree import ElementTree

import duckdb
import pytest

from onomast.cli import main

ONE = "dataset = 'evictions' and record_id = 7"
# The fixture's labels are thin on purpose.
LENIENT = ["--min-group-labels", "0"]


def check(capsys, study, *options):
    """The exit status, the output, and each check's name with its failure or skip."""
    status = main(["check", str(study), *options])
    folder = study if study.is_dir() else study.parent
    cases = ElementTree.parse(folder / "checks" / "junit.xml").iter("testcase")
    found = {case.get("name"): case[0].tag for case in cases if len(case)}
    return status, capsys.readouterr().out, found


@pytest.fixture
def broken(courts, tmp_path):
    def breaking(statement):
        copy = shutil.copy(courts.database, tmp_path / "renamed.duckdb")
        with duckdb.connect(copy) as con:
            con.execute(statement)
        return copy

    return breaking


def test_a_sound_study_passes(broken, capsys):
    status, output, found = check(capsys, broken("select 1"), *LENIENT)
    assert (status, found) == (0, {})
    assert "0 failed" in output


@pytest.mark.parametrize(
    ("table", "stage"), [("probabilities", "before_split"), ("completed_records", "after_split")]
)
@pytest.mark.parametrize(
    ("statement", "faults"),
    [
        ("update {t} set p_black = null where {one}", ["missing"]),
        ("update {t} set p_white = p_white + 2, p_aian = p_aian - 2 where {one}", ["out_of_range"]),
        ("update {t} set p_white = 'nan' where {one}", ["out_of_range", "not_summing_to_one"]),
        ("update {t} set p_white = 0.9, p_black = 0.9 where {one}", ["not_summing_to_one"]),
        ("delete from {t} where {one}", ["lost"]),
        ("delete from {t}", ["lost"]),
        ("insert into {t} from {t} where {one}", ["doubled"]),
        ("update {t} set record_id = 8 where {one}", ["lost", "doubled"]),
    ],
)
def test_each_invariant_fails_on_broken_records(broken, capsys, table, stage, statement, faults):
    status, output, found = check(capsys, broken(statement.format(t=table, one=ONE)), *LENIENT)
    assert (status, found) == (1, {f"{fault}_{stage}": "failure" for fault in faults})
    assert "evictions" in output


def test_the_races_must_sum_to_one_too(broken, capsys):
    study = broken(f"update completed_records set p_race_aian = 0.99 where {ONE}")
    assert check(capsys, study, *LENIENT)[2] == {"not_summing_to_one_after_split": "failure"}


@pytest.mark.parametrize(
    ("option", "name"),
    [
        ("--min-name-match=0.99", "name_match_rate"),
        ("--min-place-match=0.99", "place_match_rate"),
        ("--min-labels=5000", "label_coverage"),
    ],
)
def test_each_threshold_is_a_setting(broken, capsys, option, name):
    status, _, found = check(capsys, broken("select 1"), option, *LENIENT)
    assert (status, found) == (1, {name: "failure"})


def test_thin_groups_fail_the_check_but_not_the_run(courts, broken, table, capsys):
    groups = table(courts.database, "audit_coverage").groupby("group_name").sum(numeric_only=True)
    is_thin = groups["n_labelled"] < 30
    is_large = groups["n_expected"] > 0.01 * groups["n_expected"].sum()
    assert (is_thin & is_large).any()
    assert (is_thin & ~is_large).any()
    status, _, found = check(capsys, broken("select 1"))
    assert status == 1
    assert set(found) == {f"label_coverage_{group}" for group in groups.index[is_thin & is_large]}
    verdicts = table(courts.database, "verdicts")
    assert set(verdicts["verdict"][verdicts["group_name"].map(is_thin)]) == {"withhold"}
    assert "FAILED" in courts.output


def test_with_no_labels_coverage_is_said_not_to_be_checked(broken, capsys):
    study = broken("update audit_coverage set n_labelled = 0")
    status, output, found = check(capsys, study)
    assert (status, found) == (0, {"label_coverage": "skipped"})
    assert "coverage was not checked" in output
    assert "coverage was not checked" in (study.parent / "checks" / "index.html").read_text()


def test_the_file_of_a_plain_dbt_build_is_checked(islands, capsys):
    status, output, found = check(capsys, islands.database)
    assert status == 1
    assert [name for name, tag in found.items() if tag == "failure"] == ["name_match_rate"]
    assert "garbled: 0." in output


def test_data_docs_show_each_result_and_load_nothing(courts):
    page = (courts.out / "checks" / "index.html").read_text()
    assert "No record is lost before the split" in page
    assert 'text-danger"' in page
    assert not re.search(r"https?:|<script|<link|<img", page)


@pytest.mark.parametrize(
    ("content", "options", "words"),
    [
        (None, [], "does not exist"),
        (b"not a database", [], "cannot be read as a finished study"),
        (b"", ["--min-name-match", "60"], "a share from 0 to 1"),
    ],
)
def test_bad_input_is_refused_with_a_cure(tmp_path, capsys, content, options, words):
    if content is not None:
        (tmp_path / "onomast.duckdb").write_bytes(content)
    assert main(["check", str(tmp_path), *options]) == 1
    assert words in capsys.readouterr().err


def test_a_users_own_file_is_not_replaced(broken, capsys):
    study = broken("select 1")
    mine = study.parent / "checks" / "junit.xml"
    mine.parent.mkdir()
    mine.write_text("mine")
    assert main(["check", str(study)]) == 1
    assert "not written by onomast" in capsys.readouterr().err
    assert mine.read_text() == "mine"
