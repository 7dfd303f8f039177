import gzip
import io
import json
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qs, urlsplit

import pandas as pd
import pytest

import onomast
from onomast.packs.editing import update_places
from onomast.packs.fetching import fetch_pack
from onomast.packs.store import save_pack
from onomast.reference.manifest import read_manifest
from onomast.reference.store import Pack

US = ["white", "black", "hispanic", "asian", "aian", "other"]
RACES = ["white", "black", "asian", "aian", "other"]
KEY = "k3y-that-must-stay-private"
PAGE = b"\n<!DOCTYPE html><html><title>Invalid Key</title></html>"


@pytest.fixture
def server(monkeypatch):
    """A mock publisher on loopback. `reply` is a body, or a function of the query giving one."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            url = urlsplit(self.path)
            query = {name: values[0] for name, values in parse_qs(url.query).items()}
            mock.requests.append((url.path, query, self.headers))
            body = mock.reply(query) if callable(mock.reply) else mock.reply
            self.send_response(mock.status)
            for header, value in ({"Content-Length": len(body)} | mock.extra).items():
                if value is not None:
                    self.send_header(header, value)
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    monkeypatch.setenv("no_proxy", "127.0.0.1")
    for variable in "CENSUS_API_KEY", "STATSNZ_API_KEY":
        monkeypatch.setenv(variable, KEY)
    with HTTPServer(("127.0.0.1", 0), Handler) as mock:
        mock.requests, mock.status, mock.extra, mock.reply = [], 200, {}, b""
        mock.url = f"http://127.0.0.1:{mock.server_port}"
        threading.Thread(target=mock.serve_forever, args=[0.01]).start()
        yield mock
        mock.shutdown()


@pytest.fixture
def folder(tmp_path):
    """A pack like `us`, with one place at each level."""
    places = pd.DataFrame(
        [
            ("state", "11", "", ""),
            ("county", "11001", "state", "11"),
            ("zip", "20001", "county", "11001"),
            ("tract", "11001000100", "county", "11001"),
        ],
        columns=["level", "code", "parent_level", "parent_code"],
    ).assign(**dict(zip(US, [50, 20, 15, 7, 2, 6], strict=True)))
    aliases = {"alias": ["DC", "District of Columbia"], "to_level": "state", "to_code": "11"}
    tables = {"places": places, "place_aliases": pd.DataFrame(aliases).assign(level="state")}
    save_pack(Pack(read_manifest("us") | {"sources": []}, tables), tmp_path / "pack")
    return tmp_path / "pack"


@pytest.fixture
def fetch(command, server, folder):
    return lambda *args, out=folder: command("fetch", *args, "--mirror", server.url, "--out", out)


def summary_file(*ids):
    """Table B03002, with each line's estimate equal to the line's number."""
    lines = range(1, 22)
    rows = [["GEO_ID", *(f"B03002_{kind}{n:03}" for n in lines for kind in "EM")]]
    rows += [[geo_id, *(str(x) for n in lines for x in (n, -555555555))] for geo_id in ids]
    return "".join("|".join(row) + "\n" for row in rows).encode()


ACS = summary_file(
    *("0100000US", "0100001US", "0400000US11", "0500000US11001", "1400000US11001000100"),
    *("1500000US110010001001", "1600000US1150000", "860Z200US20001", "860Z200US20999"),
)


def zipped(members):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return data.getvalue()


def redistricting_file():
    areas = [("040", "11"), ("140", "11001000100"), ("150", "110010001001")]
    areas += [("750", "110010001001000"), ("750", "110010001001001")]
    geo = [f'PLST|DC|{level}|||||{n}||{code}|"Peña' for n, (level, code) in enumerate(areas, 1)]
    # With some other race: 1 white, 2 black, 3 aian, and 1 each of Asian, Pacific and both.
    lines = {1: 70, 2: 2, 5: 5, 6: 6, 7: 7, 8: 8, 9: 9, 10: 17, 11: 16}
    lines |= {13: 7, 17: 1, 21: 2, 24: 3, 26: 1, 27: 1, 48: 1}
    p4 = [lines.get(line, 0) for line in range(1, 74)]
    adults = [
        "|".join(map(str, [*"abcd", n, *[0] * 71, *(n * x for x in p4)])) for n in range(1, 6)
    ]
    return zipped(
        {
            "dcgeo2020.pl": "\n".join(geo).encode("latin-1"),
            "dc000022020.pl": "\n".join(adults[::-1]),
        }
    )


SURNAMES = (
    "name,rank,count,prop100k,cum_prop100k,pctwhite,pctblack,pctapi,pctaian,pct2prace,pcthispanic\n"
    "NULL,1,200,1,1,90,(S),0,(S),2,4\nALL OTHER NAMES,0,1000,1,1,50,10,10,10,10,10\n"
)
NZ_LABELS = [
    *("European", "New Zealand European", "Māori", "Māori", "Pacific Peoples", "Samoan", "Tongan"),
    *("Pacific Peoples nfd", "Cook Islands Maori", "Niuean", "Tokelauan", "Fijian", "Asian"),
    *("Other Pacific Peoples", "Chinese", "Japanese", "Korean", "Indian", "Sri Lankan"),
    *("Asian nfd", "Southeast Asian nfd", "Filipino", "Cambodian", "Vietnamese", "Other Asian"),
    *("Other Southeast Asian", "Middle Eastern/Latin American/African", "Middle Eastern"),
    *("Latin American", "African", "Other Ethnicity", "Total stated - ethnicity"),
]
NZ_AREAS = {
    ("100100", "Te Awa", "076"): {
        **{"Total stated - ethnicity": 100, "European": 60, "New Zealand European": 57},
        **{"Māori": 30, "Asian": 35, "Indian": 12, "Sri Lankan": 3, "Korean": 20},
    },
    ("100200", "Withheld in part", "07604"): {
        **{"Total stated - ethnicity": 12, "Pacific Peoples": 12, "Samoan": 9, "Tongan": None}
    },
    ("100300", "Withheld", "047"): dict.fromkeys(NZ_LABELS) | {"Total stated - ethnicity": 3},
    ("076", "Auckland", "999999"): {"Total stated - ethnicity": 112, "European": 112},
    ("999999", "Total", None): {"Total stated - ethnicity": 115, "European": 115},
}


def sdmx():
    areas = [{"id": code, "name": name, "parent": parent} for code, name, parent in NZ_AREAS]
    labels = [{"id": str(n), "name": label} for n, label in enumerate(NZ_LABELS)]
    dimensions = [{"values": values} for values in ([{}], areas, labels, [{}], [{}])]
    observations = {
        f"0:{a}:{e}:0:0": [counts.get(label, 0)]
        for a, counts in enumerate(NZ_AREAS.values())
        for e, label in enumerate(NZ_LABELS)
    }
    structure = {"dimensions": {"observation": dimensions}}
    data = {"structures": [structure], "dataSets": [{"observations": observations}]}
    return json.dumps({"data": data}).encode()


def test_b03002_adds_the_right_lines_for_whole_areas(fetch, server, folder, stored):
    server.reply = ACS
    before = stored(folder, "places")
    assert fetch("b03002", "--year", 2023)[0] == 0
    assert server.requests[0][0].endswith(
        "/2023/table-based-SF/data/5YRData/acsdt5y2023-b03002.dat"
    )
    races = stored(folder, "hispanic_races")
    assert [level for level, _ in races.index] == [
        "nation",
        "state",
        "county",
        "tract",
        "zip",
        "zip",
    ]
    assert races.loc[("nation", "all"), RACES].tolist() == [13, 14, 16 + 17, 15, 18 + 19]
    pd.testing.assert_frame_equal(stored(folder, "places"), before)
    manifest = read_manifest(folder)
    assert manifest["name"] != "us"
    assert manifest["sources"][0]["title"].endswith("B03002, 2023")


def test_acs_replaces_places_and_keeps_each_within_its_parent(fetch, server, folder, stored):
    server.reply = ACS
    assert fetch("acs")[0] == 0
    places = stored(folder, "places")
    # Line 10 joins the 25 people of one race, and line 8 then joins all 46 who are not Hispanic.
    one, every = 35 / 25, 54 / 46
    expected = [3 * one * every, 4 * one * every, 12, 13 * one * every, 5 * one * every, 11 * every]
    assert places[US].to_numpy().tolist() == [pytest.approx(expected, abs=0.01)] * 5
    assert places["parent_code"].droplevel(0).to_dict() == {
        "11": "",
        "11001": "11",
        "11001000100": "11001",
        "110010001001": "11001000100",
        "20001": "11001",
    }


def test_the_api_gets_the_key_and_nothing_else_does(fetch, server, folder, stored):
    def reply(query):
        variables = query["get"].split(",")
        area = {
            "us:*": {"us": "1"},
            "state:*": {"state": "11"},
            "county:*": {"state": "11", "county": "001"},
        }.get(query["for"], {"zip code tabulation area": "20001"})
        rows = [[v[7:10] for v in variables] + list(area.values())]
        rows += [[code] * len(variables) + ["9"] * len(area) for code in (None, "-666666666")]
        return json.dumps([variables + list(area), *rows]).encode()

    server.reply = reply
    status, printed = fetch("b03002", "--api")
    assert status == 0
    assert {query["key"] for _, query, _ in server.requests} == {KEY}
    assert KEY not in printed + (folder / "pack.json").read_text()
    black = stored(folder, "hispanic_races")["black"].droplevel(0)
    assert black.to_dict() == dict.fromkeys(["all", "11", "11001", "20001"], 14)


def test_blocks_are_joined_by_record_and_used_in_scoring(fetch, server, folder, stored):
    server.reply = redistricting_file()
    assert fetch("blocks", "--state", "dc")[0] == 0
    assert server.requests[0][0].endswith("PL_94-171/District_of_Columbia/dc2020.pl.zip")
    places = stored(folder, "places")
    # The 17 of some other race alone add a third to each group but Hispanics.
    expected = [5 * n for n in (6 * 4 / 3, 8 * 4 / 3, 2, 20 * 4 / 3, 10 * 4 / 3, 7 * 4 / 3)]
    block = places.loc[("block", "110010001001001"), US]
    assert (block.tolist(), block.sum()) == (pytest.approx(expected, abs=0.01), 5 * 70)
    assert places.loc[("block_group", "110010001001"), "white"] == 3 * 8
    assert places.loc[("tract", "11001000100"), "white"] == 50
    scored = onomast.impute(pd.DataFrame({"block": ["110010001001001"]}), "geography", pack=folder)
    assert scored.loc[0, ["place_match", "p_hispanic"]].tolist() == ["block", pytest.approx(2 / 70)]


def test_withheld_surname_cells_share_the_remainder(fetch, server, folder, stored):
    resaved = SURNAMES.replace("name,rank", "Name, Rank") + "Total,1,1200,2,2,140,10,10,10,12,14\n"
    server.reply = zipped({"Names_2010Census.csv": resaved})
    assert fetch("surnames-2010")[0] == 0
    assert "TOTAL" not in stored(folder, "last_names").index
    assert stored(folder, "last_names").loc["NULL", US].tolist() == [180, 4, 8, 0, 4, 4]


def test_middle_names_keep_their_likelihoods(fetch, folder, stored, tmp_path):
    (path := tmp_path / "middle.csv.gz").write_bytes(
        gzip.compress(
            b"middle_name,c_whi_middle,c_bla_middle,c_his_middle,c_asi_middle,c_oth_middle\n"
            b",.2,.5,0,0,0\nANN,.4,.1,.1,.2,.3\nALL OTHER NAMES,.4,.4,.9,.8,.7\n"
        )
    )
    assert fetch("middle-names", "--file", path)[0] == 0
    counts = stored(folder, "middle_names")
    given_group = counts.loc["ANN", US] / counts[US].sum()
    assert given_group.tolist() == pytest.approx([0.5, 0.2, 0.1, 0.2, 0.3, 0.3])


@pytest.mark.parametrize("is_export", [False, True])
def test_stats_nz_counts_each_person_once(fetch, server, stored, tmp_path, is_export):
    server.reply, out, export = sdmx(), tmp_path / "nz_pack", tmp_path / "export.csv"
    rows = [
        (*area[:2], x, counts.get(x, 0)) for area, counts in NZ_AREAS.items() for x in NZ_LABELS
    ]
    pd.DataFrame(rows, columns=["CEN23_GEO_002", "Area", "Ethnicity", "OBS_VALUE"]).to_csv(
        export, index=False
    )
    status, printed = fetch("stats-nz", *["--file", export] * is_export, out=out)
    assert status == 0
    assert "Māori" in printed
    places = stored(out, "places")
    held = {code: row[row > 0].to_dict() for (_, code), row in places.iloc[:, 2:].iterrows()}
    # 125 responses from 100 people.
    assert held["100100"] == {"european": 48, "maori": 24, "korean": 16, "south_asian": 12}
    assert (held["100200"], held["100300"]) == ({"samoan": 9, "tongan": 3}, {})
    assert stored(out, "place_aliases").set_index("alias").loc["Te Awa", "to_code"] == "100100"
    if not is_export:
        assert held["076"] == held["100100"] | held["100200"]
        assert stored(out, "place_aliases").set_index("alias").loc["Auckland", "to_code"] == "076"
        assert server.requests[0][2]["Ocp-Apim-Subscription-Key"] == KEY


def test_a_code_that_gains_counts_no_longer_stands_for_another_place():
    columns = ["level", "alias", "to_level", "to_code"]
    rows = [["county", "09110", "state", "09"], ["county", "12025", "county", "12086"]]
    pack = Pack({"name": "mine"}, {"place_aliases": pd.DataFrame(rows, columns=columns)})
    loaded = {"places": pd.DataFrame({"level": ["county"], "code": ["09110"]})}
    assert list(update_places(pack, loaded, {}).tables["place_aliases"]["alias"]) == ["12025"]


FAULTS = {
    "web page": ("b03002", {"reply": PAGE}, "web page in place of data"),
    "no such year": ("acs --year 2040", {"status": 404}, "published for this year"),
    "outage": ("b03002", {"status": 503}, "HTTP 503"),
    "empty": ("b03002", {}, "cannot be read"),
    "only a header": ("b03002", {"reply": summary_file()}, "no rows"),
    "short of its length": ("acs", {"reply": ACS, "extra": {"Content-Length": 10**6}}, "cut off"),
    "cut in a line": ("acs", {"reply": ACS[:-40], "extra": {"Content-Length": None}}, "last line"),
    "another table": ("acs", {"reply": ACS.replace(b"B03002", b"B17001")}, "lacks the estimates"),
    "key redirected": (
        "acs --api",
        {"status": 302, "extra": {"Location": "/invalid_key.html"}},
        "refused the API key",
    ),
    "key page": ("acs --api", {"reply": PAGE}, "bad API key"),
    "keyed and cut": ("acs --api", {"reply": b"[[", "extra": {"Content-Length": 9}}, "cut off"),
    "cut archive": ("blocks --state DC", {"reply": redistricting_file()[:-99]}, "cannot be read"),
    "no state": ("blocks", {}, "--state RI"),
    "bad state": ("blocks --state XX", {}, "not a state"),
    "cut list": (
        "surnames-2010",
        {"reply": zipped({"Names_2010Census.csv": SURNAMES[:-45]})},
        "cut off before",
    ),
    "thousands points": (
        "surnames-2010",
        {"reply": zipped({"Names_2010Census.csv": SURNAMES.replace(",1000,", ",1.234,")})},
        "not whole numbers",
    ),
    "not published as text": ("middle-names", {}, "--file"),
    "option of another source": ("b03002 --state DC", {}, "does not apply"),
    "other groups": ("stats-nz", {}, "groups and places of nz"),
    "key refused": ("stats-nz --pack nz", {"status": 401}, "Check STATSNZ_API_KEY"),
    "cut JSON": ("stats-nz --pack nz", {"reply": sdmx()[:-50]}, "cannot be read"),
}


@pytest.mark.parametrize(("arguments", "behaviour", "message"), FAULTS.values(), ids=FAULTS)
def test_a_fault_is_explained_and_changes_nothing(
    fetch, server, folder, arguments, behaviour, message
):
    vars(server).update(behaviour)
    before = {path.name: path.read_bytes() for path in folder.iterdir()}
    status, printed = fetch(*arguments.split())
    assert status == 1
    assert message in printed
    assert KEY not in printed
    assert len(server.requests) <= 1
    assert {path.name: path.read_bytes() for path in folder.iterdir()} == before


@pytest.mark.parametrize(
    ("arguments", "variable"),
    [("acs --api", "CENSUS_API_KEY"), ("stats-nz --pack nz", "STATSNZ_API_KEY")],
)
def test_a_missing_key_is_named_before_any_request(fetch, server, monkeypatch, arguments, variable):
    monkeypatch.delenv(variable)
    status, printed = fetch(*arguments.split())
    assert (status, variable in printed, server.requests) == (1, True, [])


def test_real_census_files_give_their_published_figures(shared, folder):
    def table(source, file, name):
        return fetch_pack(source, folder, files=[shared / "sources" / file]).tables[name]

    races = table("b03002", "acsdt5y2023-b03002.slice.dat", "hispanic_races").set_index("code")
    assert (len(races), races.loc["19149", "white"]) == (12, 2_086)
    assert races.loc["19149", RACES].sum() == 15_155
    places = table("blocks", "ri2018.pl.zip", "places").query("code.str.startswith('44')")
    assert places["level"].value_counts().to_dict() == {"block": 569, "block_group": 28, "tract": 7}
    totals = places.groupby("level")[US].sum()
    assert (set(totals.sum(axis=1)), set(totals["hispanic"])) == ({22_713}, {12_587})
    middle = table("middle-names", "voter_middle_names.csv.gz", "middle_names").set_index("name")
    marie = middle.loc["MARIE", "white"] / middle["white"].sum()
    assert marie == pytest.approx(0.021209 / (1 - 0.0574653), rel=1e-4)
    with pytest.raises(onomast.OnomastError, match="lacks the estimates of table B03002"):
        table("acs", "api_reply_acs2010_b17001_states.json", "places")


def test_real_places_keep_their_published_totals(shared):
    source = shared / "sources" / "acsdt5y2023-b03002.slice.dat"
    published = pd.read_csv(source, sep="|", index_col="GEO_ID").rename(lambda name: name[-5:])
    places = fetch_pack("acs", files=[source]).tables["places"].query("level == 'zip'")
    places = places.set_index("code").loc[published.index, US]
    assert places.sum(axis=1).tolist() == published["B03002_E001"].tolist()
    assert places["hispanic"].tolist() == published["B03002_E012"].tolist()
    assert places["other"].sum() == pytest.approx(published["B03002_E011"].sum(), rel=0.03)


def test_the_real_stats_nz_table_gives_its_published_figures(shared):
    pack = fetch_pack("stats-nz", files=[shared / "sources" / "nz_sa2_ethnicity_2023.csv.gz"])
    people = pack.tables["places"].set_index("code").select_dtypes("number")
    assert people.shape == (2_311, 12)
    assert people.sum(axis=None) == pytest.approx(4_993_578, abs=50)
    otara = people.loc["Otara Central"]
    assert otara.sum() == pytest.approx(2_565, abs=0.01)
    assert 1_068 / 1.35 < otara["samoan"] < 1_068
