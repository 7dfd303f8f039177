import numpy as np
import pandas as pd
import pytest

import onomast
from onomast.core.errors import OnomastError
from onomast.packs.building import build_pack
from onomast.packs.editing import open_pack
from onomast.reference.groups import find_group, new_manifest
from onomast.reference.manifest import read_manifest, table_groups

SURNAMES = """Surname,European,Māori,Asian (South Asian),total
JONES,.9,.08,.02,1000
Hotere,.05,.95,0,100
王,.1,0,.9,200
NULL,.5,.25,.25,40
"""
PLACES = """SA2,SA2 name,Region,European,Maori,asian_south_asian,population
100,Te Awa,North,90,20,15,100
200,Hill's End,NORTH,10,60,30,100
300,Bay,South,50,,0,50
Total,,,150,80,45,250
"""
SLUGS = ["european", "maori", "asian_south_asian"]


@pytest.fixture
def write(tmp_path):
    def write(text, name="table.csv"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return write


def test_a_hand_made_pack_scores_by_bayes_rule(command, write, stored, tmp_path):
    out = tmp_path / "pack"
    tables = "--last-names", write(SURNAMES, "last.csv"), "--places", write(PLACES, "places.csv")
    status, printed = command("build", *tables, "--out", out, "--title", "Mine", "--licence", "CC0")
    assert status == 0
    shown = command("show", out)[1]
    assert shown in printed
    for fact in "Mine", "p_asian_south_asian", "held by 1,340", "sa2 3, region 2", "CC0":
        assert fact in shown
    assert "JONES" not in shown
    assert stored(out, "places").loc[("region", "North"), SLUGS].tolist() == [82, 76, 42]

    records = pd.DataFrame(
        {"surname": ["jones", "王", "Null", "Hōtere"], "sa2": ["100", "Hill's End", "North", None]}
    )
    names = np.array([[900, 80, 20], [20, 0, 180], [20, 10, 10], [5, 95, 0]])
    places = np.array([[72, 16, 12], [10, 60, 30], [82, 76, 42], [132, 76, 42]])
    expected = places * names / names.sum(axis=0)
    scored = onomast.impute(records, "bisg", pack=out)[[f"p_{g}" for g in SLUGS]]
    np.testing.assert_allclose(scored, expected / expected.sum(axis=1, keepdims=True), atol=1e-9)

    assert command("seeds", out, "--out", tmp_path / "seeds", "--name", "My pack")[0] == 0
    assert "JONES|900" in (tmp_path / "seeds" / "onomast_my_pack_last_names.csv").read_text("utf-8")


@pytest.mark.parametrize(
    "text",
    [
        "name,a,b\nLI,1500,500\nNG,,20\n",
        'name,a,b,total\nLI,"1,500",500,"2,000"\nNG,0,20,20\nTotal,"1,500",520,"2,020"\n',
        "name,rank,count,pcta,pctb\nLI,1,2000,75,25\nNG,2,20,0,100\n",
        "name,a (%),b (%),n\nLI,75%,25%,2000\nNG,0%,100%,20\n",
        "name;p_a;p_b;Total\nLI;0,75;0,25;2.000\nNG;0;1;20\n",
        "Surnames by group\n\nname,a,b,,\n LI ,1 500,5e2,,\n\nNG,0,20,,\n",
        "a,b,name\n1500,500,LI\n0,20,NG\n",
    ],
)
def test_counts_shares_and_percentages_give_the_same_table(write, text):
    names = build_pack(last_names=write(text)).tables["last_names"]
    assert names[["name", "a", "b"]].to_numpy().tolist() == [["LI", 1500, 500], ["NG", 0, 20]]


@pytest.mark.parametrize("seed", range(4))
def test_every_level_holds_everyone_once(seed):
    rng = np.random.default_rng(seed)
    area = np.arange(60)
    table = pd.DataFrame({"region": area // 20, "area": area, "town": area // 4})
    table[["a", "b", "c"]] = rng.integers(0, 500, (60, 3))
    pack = build_pack(places=table, levels=rng.permutation(["region", "area", "town"]).tolist())
    assert [level["name"] for level in pack.manifest["levels"]] == ["area", "town", "region"]
    totals = pack.tables["places"].groupby("level")[["a", "b", "c"]].sum()
    assert (totals == table[["a", "b", "c"]].sum()).all(axis=None)


@pytest.mark.parametrize(
    ("table", "text", "message"),
    [
        (
            "last_names",
            "name,a,b\nZEBEDEE,.7,.3\nNG,.1,.9\n",
            'look like shares. Add a column "total"',
        ),
        ("last_names", "name,a,b\nZEBEDEE,70,30\nNG,10,90\n", "about 100"),
        ("last_names", "name,a,b\nNG,5,9\nZEBEDEE,-7,3\n", r'"a" is negative.*\(first: row 3\)'),
        (
            "last_names",
            "name,a,b\nNG,5,9\nLI,5,9\nZEBEDEE,7,(S)\n",
            '"b" is negative or not a number',
        ),
        ("last_names", "name,a,b\nNG,5,9\nLI,5,9\nZEBEDEE,inf,1\n", "not a number"),
        ("last_names", "name;a;b\nNG;5,5;9\nZEBEDEE;7.5;1\n", "one kind of decimal mark"),
        ("last_names", "name,a,b\nZEBEDEE,5,9\nZEBEDEE,7,1\n", "repeats an earlier row"),
        ("last_names", "name,a,b\nZEBEDEE,5,9\n,7,1\n", '"name" is empty'),
        ("last_names", "name,a,b\nZEBEDEE,0,0\n", "every count is zero"),
        ("last_names", "name,a\nZEBEDEE,5\n", "two or more groups"),
        ("last_names", "ZEBEDEE,5,9\nNG,4,3\n", "header row"),
        (
            "last_names",
            "name,a,b,n\nLI,.5,.5,9\nNG,.5,.5,9\nZEBEDEE,50,50,9\n",
            "do not add up to 1",
        ),
        ("last_names", "name,a,b,n\nZEBEDEE,.5,.3,900\n", "missing group"),
        ("last_names", "name,a,b,n\nLI,.5,.5,9\nZEBEDEE,.5,.5,\n", "total is missing"),
        ("last_names", "name,a,b,n,total\nZEBEDEE,.5,.5,3,3\n", "both totals"),
        ("last_names", "name,Māori,Maori\nZEBEDEE,5,9\n", "differ only in"),
        ("places", "area,a,b\nx,1.200,9\ny,4,3\n", "decimal mark or part thousands"),
        ("places", "a,b,town,area\n5,9,T,1\n4,3,T,2\n", "with --level"),
        ("places", "area,town,a,b\nx,T,5,9\nx,U,4,3\ny,U,1,1\n", "repeats a place"),
        ("places", "area,town,land,a,b\nw,T,N,5,9\nx,T,S,4,3\ny,U,S,1,1\nz,V,S,1,1\n", "must nest"),
    ],
)
def test_a_bad_table_is_explained_without_its_names(write, table, text, message):
    with pytest.raises(OnomastError, match=message) as refusal:
        build_pack(**{table: write(text)})
    assert "ZEBEDEE" not in str(refusal.value)


def test_columns_are_matched_to_a_definition_by_name_label_or_map():
    slugs = table_groups(open_pack("nz").manifest)
    table = pd.DataFrame([{"name": "LEE"} | dict.fromkeys(slugs, 2)])
    table = table.rename(columns={"european": "Pākehā", "korean": "443"}).assign(Thai=5)
    with pytest.raises(OnomastError, match='"Thai" is none of the groups'):
        build_pack("nz", last_names=table)
    with pytest.raises(OnomastError, match="no column has counts for maori"):
        build_pack("nz", last_names=table.drop(columns="maori"), ignore=["Thai"])
    pack = build_pack("nz", last_names=table, label_map={"Thai": "Asian nfd"})
    assert pack.tables["last_names"].loc[0, slugs].tolist() == [2] * 5 + [7] + [2] * 6
    assert find_group(pack.manifest, "thai") == "asian_nfd"


@pytest.mark.parametrize(
    ("kind", "text", "options"),
    [
        ("last_names", SURNAMES, {}),
        ("places", PLACES, {}),
        ("places", PLACES, {"levels": ["SA2", "Region"]}),
    ],
)
@pytest.mark.parametrize(
    "cells",
    [
        ["Why", "", "Total includes visitors", "", ""],
        ["Why", "as published", "rounded to threes", "as published", "see above"],
        ["Notes", "A", "B", "C", "D"],
        None,
    ],
)
def test_remarks_or_a_copy_after_the_counts_change_nothing(write, kind, text, options, cells):
    rows = text.splitlines()
    cells = cells or [row.split(",")[-2] for row in rows]
    wider = "".join(f"{row},{cell}\n" for row, cell in zip(rows, cells, strict=True))
    plain, pack = (build_pack(**{kind: write(t)}, **options) for t in (text, wider))
    assert pack.manifest == plain.manifest
    pd.testing.assert_frame_equal(pack.tables[kind], plain.tables[kind])


def test_codes_that_were_saved_as_decimals_are_the_same_places(write):
    text = "sa2,hill,shore\n100.0,1,2\n200.0,3,4\n"
    pack = build_pack(places=write(text))
    assert pack.tables["places"]["code"].tolist() == ["100", "200"]


def test_every_group_name_gets_its_own_safe_column():
    names = ["Русские", "汉族", "Name", "A/B", "{{ 1 }}'; --", "x" * 50, "x" * 51]
    expected = ["group_1", "group_2", "name_3", "a_b", "1", "x" * 40, "x" * 37 + "_7"]
    assert table_groups(new_manifest(names)) == expected


def test_a_table_with_a_row_for_the_rest_gets_a_spelling_model():
    rows = [
        (f"{start}{end}", *counts)
        for start in "BCDFGHJK"
        for end, counts in [("owski", (90, 1)), ("āngata", (1, 90))]
    ]
    table = pd.DataFrame([*rows, ("All other names", 500, 500)], columns=["name", "a", "b"])
    weights = build_pack(last_names=table).tables["spelling"].set_index("gram")
    assert weights.loc["SKI$", "a"] > 0 > weights.loc["ANGA", "a"]


def test_out_never_replaces_an_input_or_other_tables(command, write, tmp_path):
    source, out = write(SURNAMES), tmp_path / "pack"
    assert command("build", "--last-names", source, "--out", out)[0] == 0
    for given, target in (source, tmp_path), (out / "last_names.csv", out):
        before = given.read_bytes()
        assert command("build", "--last-names", given, "--out", target)[0] == 1
        assert given.read_bytes() == before
    places = "--places", write(PLACES, "places.csv"), "--out", out
    assert "Keep them with --pack" in command("build", *places)[1]
    assert command("build", *places, "--pack", out)[0] == 0
    assert [source["table"] for source in read_manifest(out)["sources"]][:2] == [
        "last_names",
        "places",
    ]
