"""Servers and records for the warehouse tests. Choose an engine with -k postgres or -k spark."""

from contextlib import ExitStack

import numpy as np
import pandas as pd
import pytest

from benchmarks.servers import SERVERS
from tests.repository import ROOT

SHARED = ROOT.parent / "shared"
# On small data, Spark's and Java's compilers take longer than they save.
QUICK_JAVA = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:ReservedCodeCacheSize=256m"
SETTINGS = {
    "postgres": {"fsync": "off"},
    "spark": {
        "spark.sql.codegen.wholeStage": "false",
        "spark.sql.codegen.factoryMode": "NO_CODEGEN",
        "spark.sql.adaptive.enabled": "false",
        "spark.sql.maxPlanStringLength": "1024",
        "spark.sql.ui.explainMode": "simple",
        "spark.sql.constraintPropagation.enabled": "false",
        "spark.driver.extraJavaOptions": f"{QUICK_JAVA} -Xms3g -Xmn1500m",
        "spark.executor.extraJavaOptions": QUICK_JAVA,
    },
}
# Invented. They reach the cleaning rules whose SQL differs most between engines.
AWKWARD = [
    ("josé", "maría", "núñez de la rosa", "00926"),
    ("Zoë", None, "O'Brien-Weiß", "19104-1234"),
    ("ｍｉｎｈ", "", "Nguyễn", " 2139.0"),
    ("Null", "NA", "NULL", "NULL"),
    ("Ann", "${user.name}", 'Back\\slash %s `tick` "quote"', "19104"),
    ("Олена", "", "Шевченко", None),
    ("伟", "", "𠀋王", "10002"),
    ("Bo", "", "Garciahernandez", "77002"),
    ("", "", "Acme Holdings LLC", "19104"),
    ("", "", "Li, Jones & Ors and Lee", "19104"),
    ("Ann & Bo", "", "Chen", "10002"),
    ("Doctor Ana", "de la", "Zamudio de Quiroga Junior", "19104"),
    ("Kim", "#NULL!", "Ha-Le", "19104"),
    ("John", "", "Doe", "99999"),
    ("Two\nLines", "", "Ends Here Jr.\n", "19104\n"),
    (None, None, None, None),
]
ADDRESSES = ["1 Oak St, Boston, Ma. 02116-1001, USA", "19104 Oak Rd\nAkron, Ohio", "PO Box 19104"]
GROUPS = ["white", "black", "hispanic", "asian", "aian", "other"]


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Under `-n 2 --dist loadgroup`, one worker has Spark and the other has the rest."""
    for item in items:
        item.add_marker(pytest.mark.xdist_group("first" if "spark" in item.name else "second"))


@pytest.fixture(scope="session")
def records():
    """The generated court records and awkward names; with ../shared, its cases and a real set."""
    names = ["first_name", "middle_name", "last_name", "zip"]
    parts = [
        pd.read_csv(ROOT / "seeds/demo/onomast_demo_records.csv", dtype=str).drop(
            columns="dataset"
        ),
        pd.DataFrame(AWKWARD, columns=names),
    ]
    if SHARED.is_dir():
        cases = pd.read_csv(SHARED / "cases/names_and_places.csv", dtype=str, keep_default_na=False)
        voters = pd.read_parquet(SHARED / "truth/nc_duplin_2021.parquet").head(2_000)
        voters["ethnicity"] = voters["hispanic"].map({True: "yes", False: "no"})
        parts += [cases[names], voters[[*names, "county", "state", "race", "ethnicity"]]]
    found = pd.concat(parts, ignore_index=True).reindex(
        columns=[*names, "county", "state", "race", "ethnicity", "evicted"]
    )
    found = found.astype("str").set_axis(
        ["given_name", "middle_name", "surname", "home_zip", *found.columns[4:]], axis=1
    )
    rng = np.random.default_rng(7)
    found["evicted"] = found["evicted"].fillna(pd.Series(rng.choice(["yes", "no"], len(found))))
    found.loc[:5, ["home_zip", "county", "state"]] = [None, "Prince George's County", "md"]
    found.loc[:2, ["county", "state"]] = None
    found.loc[11:12, ["county", "state"]] = ["County of Kings", "NY"]
    found.loc[11:12, "home_zip"] = None
    found.loc[6, "state"] = "Madrid"
    found.loc[7:10, "race"] = ["White; Asian", "2054-5", "MENA", "Z"]
    return found.assign(
        filing_id=found.index + 1,
        court=rng.choice(["St. Mary's \\ ${x}", 'Māngere, "old"'], len(found)),
        Rent=rng.gamma(9, 100, len(found)).round(2),
        survey_weight=rng.uniform(0.5, 2, len(found)),
        household=rng.integers(0, 3_000, len(found)),
        docket=found.index // 2,
        term=rng.choice(["month", "year"], len(found)),
        address=[*ADDRESSES, *[None] * (len(found) - len(ADDRESSES))],
        tract=[*[None] * 11, "301", "3.01", *[None] * (len(found) - 13)],
        **{f"tool_{g}": rng.random(len(found)).round(3) for g in GROUPS},
    )


@pytest.fixture(scope="session")
def records_file(records, tmp_path_factory):
    path = tmp_path_factory.mktemp("records") / "filings.parquet"
    records.to_parquet(path)
    return path


@pytest.fixture(scope="session")
def servers(records_file):
    """Gives an engine's server, with the records in raw.filings. It starts at the first request."""
    started = {}
    with ExitStack() as stack:

        def server(engine):
            if engine not in started:
                started[engine] = stack.enter_context(SERVERS[engine](**SETTINGS.get(engine, {})))
                started[engine].load("filings", records_file)
            return started[engine]

        yield server
