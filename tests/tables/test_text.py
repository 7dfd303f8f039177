"""Text files as people save them."""

import csv
import gzip

import pytest

CLEAN = 'id,Last Name,ZIP code,note\n007,NULL,02139,"a, ""b"""\n007,NULL,02139,\n8,Peña,,TRUE\n'
SEMICOLONS = (
    'id;Last Name;ZIP code;note\n007;NULL;02139;"a, ""b"""\n007;NULL;02139;\n8;Peña;;TRUE\n'
)


def rows(path):
    with path.open(encoding="utf-8", newline="") as lines:
        return list(csv.reader(lines))


def test_every_cell_comes_back_as_it_was(impute):
    result = rows(impute(CLEAN))
    assert [row[:4] for row in result] == list(csv.reader(CLEAN.splitlines()))
    assert " ".join(result[0][4:]) == (
        "p_white p_black p_hispanic p_asian p_aian p_other name_match place_match"
    )
    assert 'last_name = "Last Name", zip = "ZIP code"' in impute.said
    assert "listed 100.0%" in impute.said
    assert "zip 66.7%" in impute.said


@pytest.mark.parametrize(
    "untidy",
    [
        SEMICOLONS,
        SEMICOLONS.replace(";", "\t"),
        "sep=;\n" + SEMICOLONS,
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\r\n", 2),
        CLEAN.replace("\n", "\n\n"),
        CLEAN.replace("\n", "\n  \n,,,\n , ,,\n"),
        CLEAN.rstrip(),
        "Filings, 2026\n\n" + CLEAN,
        '"Filings",,,\nState:,PA,,\n,,,\n' + CLEAN,
    ],
)
def test_untidy_files_give_the_clean_result(impute, untidy):
    assert rows(impute(untidy)) == rows(impute(CLEAN, out="clean.csv"))


def test_gzip_and_tabs_go_in_and_out(impute):
    packed = impute(gzip.compress(CLEAN.encode()), name="in.CSV.gz", out="out.tsv.gz")
    lines = gzip.decompress(packed.read_bytes()).decode().splitlines()
    assert list(csv.reader(lines, delimiter="\t")) == rows(impute(CLEAN))


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_other_encodings_must_be_named(impute, encoding):
    assert "--encoding" in impute(CLEAN.encode(encoding))
    named = impute(CLEAN.encode(encoding), "--encoding", encoding, out="named.csv")
    assert rows(named) == rows(impute(CLEAN))


def test_odd_headers_and_paths_stay_text(impute):
    headers = ["", "x", "X", "x", "record_id", "c0", 'it\'s "{{ 1 }}"; --', "rowid"]
    text = ',x,X,x,record_id,c0,"it\'s ""{{ 1 }}""; --",rowid\n1,2,3,4,5,6,Tran,8\n'
    result = rows(
        impute(text, "--last-name", headers[6], name="a 'b' [c]*.csv", out="d \"e'[f].csv")
    )
    assert result[0][:8] == headers
    assert result[1][:8] == ["1", "2", "3", "4", "5", "6", "Tran", "8"]
    assert result[1][-2] == "last"


def test_one_column_keeps_its_commas(impute):
    assert [row[0] for row in rows(impute("name\nBell, Ann\nTran, Linh\n"))] == [
        "name",
        "Bell, Ann",
        "Tran, Linh",
    ]


def test_a_header_alone_gives_a_header(impute):
    assert len(rows(impute("surname,zip\n"))) == 1


@pytest.mark.parametrize(
    ("text", "flags", "message"),
    [
        ("", [], "is empty"),
        ("Zebedee,19104\nZebedee,19104\n", [], "--last-name COL"),
        ("surname,zip\nZebedee,1\n", ["--first-name", "given"], '"given"'),
        ("surname,LNAME\nZebedee,Bell\n", [], "Choose one with --last-name"),
        ("Owner 1,zip\nZebedee,19104\n", [], '--full-name "Owner 1"'),
        ('surname,zip\n"Be\nll",1\nZebedee\nBell,1\n', [], "line 4 has 1 cells"),
        ("surname,zip\nBell,1\n\nZebedee,Jr,1\n", [], "line 4 has 3 cells"),
        ("surname,zip\nBell,1\nZebedee\n", [], "line 3 has 1 cells"),
        ("surname,zip\nBell,1\nZebedee,1,\n", [], "line 3 has 3 cells"),
        ('surname,zip\nBell,1\n"Zebedee,1\nBell,1\n', [], "line 3 has a quote"),
        ("surname,P_White\nZebedee,1\n", [], 'already has a column "P_White"'),
        ("surname,zip\n" + "Zebedee,K1A\n" * 100, [], "None of the 100 values"),
        ("surname,zip\n" + "Zebedee,606\nZebedee,191\n" * 50, [], "first three digits"),
        ("surname,zip,tract\n" + "Zebedee,19104,42101999999\n" * 100, [], '--ignore "tract"'),
        ("surname,zip\n" + "Zebedee" * 200 + ",1\n", [], "limit for a name"),
        ("surname,note\nZebedee," + "x" * 1_000_001 + "\n", [], "1,000,000 characters"),
        ("surname" + ",x" * 2000 + "\n", [], "limit is 2,000"),
        ("surname\nZebedee\n", ["--method", "birdie"], "`run`"),
        ("surname\nZebedee\n", ["--pack", "nowhere"], "not a pack"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_bad_input_gets_cause_and_cure_and_no_name(impute, tmp_path, text, flags, message):
    error = impute(text, *flags)
    assert message in error
    assert "Zebedee" not in error
    assert [path.name for path in tmp_path.iterdir()] == ["in.csv"]


def test_a_deed_s_headers_are_found(impute):
    assert rows(impute("Grantee Name,ZIP,ZIP+4\nBell,19104,2204\n"))[1][-2:] == ["last", "zip"]


def test_an_ignored_column_is_not_used(impute):
    assert rows(impute("surname,County\nBell,42101\n", "--ignore", "county"))[1][-1] == "none"
