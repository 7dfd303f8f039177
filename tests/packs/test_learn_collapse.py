import numpy as np
import pandas as pd
import pytest

import onomast
from onomast.core.errors import OnomastError
from onomast.packs.building import build_pack
from onomast.packs.collapsing import collapse_pack
from onomast.packs.learning import learn_pack
from onomast.packs.store import save_pack
from onomast.reference.store import ALL_OTHER_NAMES

GROUPS = ["North", "Māori", "Asian (East)"]
SLUGS = ["north", "maori", "asian_east"]
P = [f"p_{slug}" for slug in SLUGS]
ENDINGS = np.array(["SSON", "WERA", "YUNG"])
STARTS = np.array([a + b + c for a in "BDFGHKLMNP" for b in "AEIOU" for c in "RTVZ"])
MIXES = np.random.default_rng(0).dirichlet([2, 1, 1], 40)


def people(n, seed):
    """Each name is of the person's own group nine times in ten. Both given names tell the sex."""
    rng = np.random.default_rng(seed)
    area = rng.integers(len(MIXES), size=n)
    group = (rng.random((n, 1)) > MIXES[area].cumsum(axis=1)).sum(axis=1)
    sex = rng.choice(["A", "O"], n)

    def names(n_starts):
        source = np.where(rng.random(n) < 0.9, group, rng.integers(3, size=n))
        return STARTS[rng.integers(n_starts, size=n)] + ENDINGS[source]

    columns = {"last_name": names(30), "first_name": names(30) + sex, "middle_name": names(8) + sex}
    return pd.DataFrame(columns | {"area": area + 100, "label": np.array(GROUPS)[group]})


def accuracy(records, pack):
    chosen = onomast.impute(records, pack=pack)[P].to_numpy().argmax(axis=1)
    return (np.array(GROUPS)[chosen] == records["label"]).mean()


def names_of(pack, kind="last"):
    return pack.tables[f"{kind}_names"].set_index("name")[SLUGS]


@pytest.fixture(scope="module")
def census(tmp_path_factory):
    table = pd.DataFrame(MIXES, columns=GROUPS).assign(total=1000)
    table.insert(0, "area", table.index + 100)
    table["region"] = np.where(table.index < 10, "Tāmaki", "Elsewhere")
    save_pack(
        build_pack(places=table, levels=["area", "region"]),
        folder := tmp_path_factory.mktemp("census"),
    )
    return folder


@pytest.fixture(scope="module")
def learned(census, tmp_path_factory):
    save_pack(learn_pack(people(12_000, 1), census), folder := tmp_path_factory.mktemp("learned"))
    return folder


def test_names_learned_from_places_alone_score_new_people(learned):
    others = people(2_000, 2)
    assert (
        np.array(GROUPS)[MIXES[others["area"] - 100].argmax(axis=1)] == others["label"]
    ).mean() < 0.7
    assert accuracy(others, learned) > 0.97
    assert accuracy(others[["middle_name", "label"]], learned) > 0.9


def test_labels_teach_names_and_spelling_but_rare_names_stay_private(command, stored, tmp_path):
    roll = people(3_000, 3).drop(columns=["area", "middle_name"])
    rare = roll.iloc[:200].assign(
        last_name=STARTS + "QU" + ENDINGS[[GROUPS.index(g) for g in roll["label"][:200]]]
    )
    ten = pd.DataFrame({"last_name": "Zebedee", "first_name": STARTS[:10], "label": "North"})
    eleven = pd.DataFrame({"last_name": "O'Névin", "first_name": STARTS[:11], "label": "maori"})
    repeated = pd.DataFrame(
        [{"last_name": "Xanthippe", "first_name": "Xanthippe", "label": "N"}] * 50
    )
    pd.concat([roll, rare, ten, eleven, repeated]).to_csv(
        source := tmp_path / "roll.csv", index=False
    )
    options = [x for group in GROUPS for x in ("--group", group)] + ["--label", "N=north"]
    out = tmp_path / "pack"
    status, printed = command("learn", source, "--race-ethnicity", "label", *options, "--out", out)
    assert status == 0
    everything = (printed + "".join(path.read_text("utf-8") for path in out.iterdir())).upper()
    assert not any(piece in everything for piece in ("ZEB", "EDEE", "XANT", "IPPE"))
    surnames = stored(out, "last_names")
    assert surnames.loc[ALL_OTHER_NAMES].sum() == pytest.approx(260, rel=1e-3)
    assert surnames.loc["ONEVIN"].sum() == pytest.approx(11, rel=1e-3)
    assert 0 < surnames.loc["ONEVIN", "north"] < surnames.loc["ONEVIN", "maori"]
    counted = pd.crosstab(roll["last_name"], roll["label"])[GROUPS]
    np.testing.assert_allclose(surnames.loc[counted.index, SLUGS], counted, atol=3.5)
    assert accuracy(pd.DataFrame({"last_name": "WYX" + ENDINGS, "label": GROUPS}), out) == 1


def test_weights_count_and_an_absent_group_learns_nothing(census):
    roll = people(2_000, 4).query("label != 'Asian (East)'")
    roll["w"] = np.where(roll["label"] == "North", 1, 3)
    names = names_of(learn_pack(roll, census, race_ethnicity="label", weight="w", min_count=1))
    weights = roll.groupby("label")["w"].sum()
    listed = names.drop(ALL_OTHER_NAMES, errors="ignore")
    assert listed["maori"].sum() / listed["north"].sum() == pytest.approx(
        weights["Māori"] / weights["North"], rel=3e-3
    )
    lift = (listed["asian_east"] / listed["asian_east"].sum()) / (
        listed.sum(axis=1) / listed.sum(axis=None)
    )
    np.testing.assert_allclose(lift, 1, atol=0.1)


@pytest.mark.parametrize("start", ["known names", "a few labels"])
def test_a_start_parts_groups_that_places_cannot(tmp_path_factory, start):
    folder = tmp_path_factory.getbasetemp() / "alike"
    save_pack(
        build_pack(places=pd.DataFrame({"area": [0, 1], **dict.fromkeys(GROUPS, 900)})), folder
    )
    roll = people(4_000, 5)
    roll = roll.assign(area=roll.index % 2, label=roll["label"].where(roll.index < 40))
    known = pd.DataFrame({"Name": [f"Bar{end.lower()}" for end in ENDINGS], "Group": GROUPS})
    options = {"known_names": known} if start == "known names" else {"race_ethnicity": "label"}
    names = names_of(learn_pack(roll, folder, **options)).drop(ALL_OTHER_NAMES, errors="ignore")
    assert (ENDINGS[names.to_numpy().argmax(axis=1)] == names.index.str[-4:]).all()


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        ({"area": 100}, {}, "nothing to learn from"),
        ({"label": "unknown"}, {"race_ethnicity": "label"}, "No named person has a whole label"),
        ({"label": "Martian"}, {"race_ethnicity": "label"}, "not recognised"),
        ({"w": -1}, {"weight": "w"}, "not numbers of zero or more"),
        ({}, {"min_count": 10_000}, "Fewer than 10,000"),
        ({}, {"known_names": pd.DataFrame({"name": ["Li"], "group": ["Martian"]})}, "Row 2 of"),
        ({}, {"known_names": pd.DataFrame({"name": ["Li"], "group": ["North"]})}, "Nobody in the"),
    ],
)
def test_learning_refuses_what_it_cannot_learn_from(census, change, options, message):
    with pytest.raises(OnomastError, match=message):
        learn_pack(people(150, 6).assign(**change), census, **options)


@pytest.mark.parametrize("region", [None, "tamaki", "side=In"])
def test_collapsing_sums_each_surnames_probabilities(learned, region):
    roll = people(3_000, 7).assign(side=lambda r: np.where(r["area"] < 110, "in", "out"))
    scored = onomast.impute(roll, pack=learned)
    inside = scored.query("side == 'in'") if region else scored
    holders = inside.drop_duplicates(["last_name", "first_name", "middle_name", "area"])
    is_listed = inside["last_name"].map(holders["last_name"].value_counts()) >= 11
    expected = inside[P].groupby(inside["last_name"].where(is_listed, ALL_OTHER_NAMES)).sum()
    for given in scored, roll:
        names = names_of(collapse_pack(given, learned, region=region))
        np.testing.assert_allclose(names.loc[expected.index], expected, rtol=1e-5)
        assert len(names) == len(expected)


def test_a_collapsed_pack_gives_a_surname_its_mean(command, census, tmp_path):
    rows = [
        ("Lee", 0.8, 0.1, 0.1),
        ("LEE", 0.2, 0.1, 0.7),
        ("Hōtere", 0, 1, 0),
        ("Hotere", 0.1, 0.9, 0),
    ]
    pd.DataFrame(rows * 1000, columns=["surname", *P]).to_csv(
        source := tmp_path / "scored.csv", index=False
    )
    assert command("collapse", source, "--pack", census, "--out", census)[0] == 1
    out = tmp_path / "surnames"
    assert command("collapse", source, "--pack", census, "--out", out)[0] == 0
    sales = pd.DataFrame({"surname": ["lee", "HOTERE"], "area": 100})
    scored = onomast.impute(sales, pack=out)[P]
    np.testing.assert_allclose(scored, [[0.5, 0.1, 0.4], [0.05, 0.95, 0]], atol=1e-3)


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        ({}, {"region": "Atlantis"}, 'no place "Atlantis"'),
        ({}, {"region": "area=1"}, "Fewer than 11 people"),
        ({}, {"region": "town=1"}, "which the roll lacks"),
        ({"p_north": 1}, {}, "lacks p_maori, p_asian_east"),
        (dict.fromkeys(P, 0.5), {}, "do not add up to 1"),
        ({}, {"ignore": ["last_name"]}, "No column holds surnames"),
    ],
)
def test_collapsing_refuses_what_would_mislead(census, change, options, message):
    with pytest.raises(OnomastError, match=message):
        collapse_pack(people(150, 8).assign(**change), census, **options)
