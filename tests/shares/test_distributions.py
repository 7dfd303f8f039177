import pandas as pd
import pytest

from onomast.core.errors import OnomastError
from onomast.reference.distributions import read_benchmarks, read_distributions
from onomast.reference.manifest import read_manifest

MANIFEST = {
    "groups": [
        {"name": "European", "slug": "european", "labels": ["Pākehā"]},
        {"name": "Māori", "slug": "maori"},
        {"name": "Asian (South Asian)", "slug": "asian_south_asian"},
    ]
}
MIX = {"european": 0.625, "maori": 0.25, "asian_south_asian": 0.125}
EVEN = dict.fromkeys(MIX, 1 / 3)


def read(tmp_path, text):
    path = tmp_path / "city.csv"
    path.write_text(text, encoding="utf-8")
    return read_benchmarks([path], MANIFEST)


@pytest.mark.parametrize(
    "text",
    [
        "group,share\neuropean,.625\nmaori,.25\nasian_south_asian,.125\n",
        'Group,Count\nPākehā,"5,000"\nMāori,"2,000"\nAsian (South Asian),"1,000"\nTotal,"8,000"\n',
        "european;maori;asian_south_asian\n1.250;500,0;250\n",
        "european,maori,asian_south_asian\n62.500,25,12.500\n",
        "Ethnicity;Percent\nEuropean;62,5 %\nMāori;25 %\nAsian (South Asian);12,5 %\n",
        "\ufeffCensus\r\n\r\nMāori,European,Asian (South Asian),Total,\r\n2,5,1,8,\r\n",
        "Ethnic group,Number,% of total,Notes\nPakeha,5,62.5%,\nMAORI,2,25%,revised\n"
        "Asian (South Asian),1,12.5%,\nTotal population,8,100%,\n\nSource: census, table 2\n",
        "european;maori;asian_south_asian\n1.250.000;500.000;250.000\n",
    ],
)
def test_a_lone_distribution_takes_the_name_of_its_file(tmp_path, text):
    assert read(tmp_path, text) == {"city": MIX}


@pytest.mark.parametrize(
    "text",
    [
        "benchmark,european,maori,asian_south_asian\nVoters,5,2,1\nAdults,7,7,7\n",
        "group,Voters,Adults\neuropean,5,7\nmaori,2,7\nasian_south_asian,1,7\n",
        "benchmark,group_name,share\nVoters,european,5\nVoters,maori,2\nAdults,maori,7\n"
        "Voters,asian_south_asian,1\nAdults,european,7\nAdults,asian_south_asian,7\n",
    ],
)
def test_a_file_may_hold_several(tmp_path, text):
    assert read(tmp_path, text) == {"Voters": MIX, "Adults": EVEN}


LAYOUTS = {
    "long": ("group,total\neuropean,5\nmaori,2\nasian_south_asian,1", {"city": MIX}),
    "wide": ("european,maori,asian_south_asian\n5,2,1", {"city": MIX}),
    "columns": (
        "group,Voters,Adults\neuropean,5,7\nmaori,2,7\nasian_south_asian,1,7",
        {"Voters": MIX, "Adults": EVEN},
    ),
    "one place": ("ward,european,maori,asian_south_asian\nNorth,5,2,1", {"North": MIX}),
    "wide by place": (
        "ward,european,maori,asian_south_asian\nNorth,5,2,1\nIsle of Dogs,7,7,7",
        {"North": MIX, "Isle of Dogs": EVEN},
    ),
    "long by place": (
        "ward,group,n\n1,european,5\n1,maori,2\n1,asian_south_asian,1\n"
        "2,european,7\n2,maori,7\n2,asian_south_asian,7",
        {"1": MIX, "2": EVEN},
    ),
}
REMARKS = {
    "one": ["see table 2", *[""] * 5],
    "all differ": [f"checked on the {day}th of May" for day in range(4, 10)],
    "all alike": ["as given by the census office"] * 6,
    "marks": ["from ACS 2022", "*", "", "Revised", "2019", "Total is rounded"],
}


@pytest.mark.parametrize("header", ["Notes", "Bemerkung", ""])
@pytest.mark.parametrize("remarks", REMARKS.values(), ids=REMARKS)
@pytest.mark.parametrize(("text", "expected"), LAYOUTS.values(), ids=LAYOUTS)
def test_a_column_of_remarks_changes_nothing(tmp_path, text, expected, remarks, header):
    rows = list(zip(text.splitlines(), [header, *remarks], strict=False))
    assert read(tmp_path, "".join(f"{row},{cell}\n" for row, cell in rows)) == expected
    if remarks[0].count(" ") > 3:
        assert read(tmp_path, "".join(f"{cell},{row}\n" for row, cell in rows)) == expected


@pytest.mark.parametrize("position", [0, 1, -1])
@pytest.mark.parametrize(("text", "expected"), LAYOUTS.values(), ids=LAYOUTS)
def test_a_column_given_twice_changes_nothing(tmp_path, text, expected, position):
    rows = [f"{row},{row.split(',')[position]}\n" for row in text.splitlines()]
    assert read(tmp_path, "".join(rows)) == expected


@pytest.mark.parametrize("places", [["North"], ["North", "South"]])
def test_places_after_the_counts_are_no_remarks(places):
    table = pd.DataFrame([MIX | {"ward": ward, "why": f"{ward} was recounted"} for ward in places])
    shares = read_distributions(table, MANIFEST)
    assert (shares.index.name, list(shares.index)) == ("ward", places)


def test_a_count_beside_other_counts_is_one_of_several(tmp_path):
    text = "group,Population,Voters\neuropean,7,5\nmaori,7,2\nasian_south_asian,7,1\n"
    assert read(tmp_path, text) == {"Population": EVEN, "Voters": MIX}


def test_groups_may_have_the_census_bureau_s_names():
    counts = {
        "White alone, not Hispanic or Latino": 4,
        "Non-Hispanic Black": 2,
        "Hispanic or Latino (of any race)": 1,
        "Asian alone": 2,
        "Two or More Races": 1,
    }
    table = pd.DataFrame({"Race and Hispanic Origin": list(counts), "n": counts.values()})
    assert read_distributions(table, read_manifest("us4")).iloc[0].tolist() == [0.4, 0.2, 0.1, 0.3]
    table.loc[len(table)] = ["White alone", 5]
    with pytest.raises(OnomastError, match="twice"):
        read_distributions(table, read_manifest("us4"))


def test_a_merged_group_adds_up_its_parts():
    counts = {"county": "01001", "white": 4, "black": 2, "hispanic": 1, "asian": 2, "aian": 1}
    shares = read_distributions(pd.DataFrame([counts]), read_manifest("us4"))
    assert shares.index.name == "county"
    assert shares.loc["01001"].tolist() == [0.4, 0.2, 0.1, 0.3]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a,b\n1,2\n", "needs rows"),
        ("european,maori,asian_south_asian,maori\n1,2,3,4\n", 'headed "maori" that differ'),
        ("a,b,european,maori,asian_south_asian\nN,Up,1,2,3\nS,Down,1,2,3\n", "needs rows"),
        ("group,A,B\neuropean,1,9\nmaori,1,<5\nasian_south_asian,1,n/a\n", "not a number"),
        ("group,A,B\neuropean,1,9\nmaori,1,\nasian_south_asian,1,\n", "blank"),
        ("ward,group,n\nNorth,european,1\n,maori,1\n,asian_south_asian,1\n", "not a number"),
        ("group,share\n", "needs rows"),
        ("group,share\neuropean,1\nmaori,1\n", "leaves out asian_south_asian"),
        ("group,share\neuropean,1\nMartian,1\n", "pack lacks: Martian"),
        ("group,share\neuropean,1\nEuropean,1\n", "twice"),
        ("european,maori,asian_south_asian\n1,-1,1\n", "negative"),
        ("european,maori,asian_south_asian\n1,many,1\n", "not a number"),
        ("european;maori;asian_south_asian\n1.250;500;250\n", "thousands or decimals"),
        ("european,maori,asian_south_asian\n0,0,0\n", "all 0"),
    ],
)
def test_a_bad_file_is_refused(tmp_path, text, cause):
    with pytest.raises(OnomastError, match=f"city.csv.*{cause}"):
        read(tmp_path, text)


def test_benchmarks_need_distinct_names_and_are_limited():
    with pytest.raises(OnomastError, match="Two benchmarks"):
        read_benchmarks([pd.DataFrame([MIX])] * 2, MANIFEST)
    with pytest.raises(OnomastError, match="limit is 20"):
        read_benchmarks([pd.DataFrame([MIX] * 21).reset_index()], MANIFEST)
