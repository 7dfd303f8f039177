"""examples/dbt_package, installed from git and built by dbt alone, on each engine."""

import re
import shutil
import subprocess
import sys
from functools import cache

import numpy as np
import pytest
from dbt.adapters.duckdb.connections import DuckDBConnectionManager
from dbt.cli.main import dbtRunner

import onomast
from benchmarks.comparing import largest_difference
from benchmarks.warehouses import unbroadcast_scans
from onomast.backends.dbt_runner import vars_flag
from onomast.cli import main
from onomast.packs.store import save_pack
from onomast.publish.copying import PRIVATE
from onomast.reference.store import write_seeds
from tests.repository import ROOT, git_url
from tests.warehouses.conftest import SETTINGS
from tests.warehouses.packs import isles, us_cut

ENGINES = ["duckdb", "postgres", "spark"]
VARS = """
  onomast_pack: cut
  onomast_middle_name: middle_name
  onomast_county: county
  onomast_state: state
  onomast_weight: survey_weight
  onomast_by: court
  onomast_reference: black
  onomast_tract: tract
  onomast_address: address
  onomast_label_map: {Z: other}
"""
MODELS = {
    "defendants": "{{ config(materialized='view') }} select * from raw.filings",
    # These bear the names of ours.
    "calibration": "select 'theirs' as owner",
    "ref_names": "select 'theirs' as owner",
    "verdicts": "select 'theirs' as owner",
    "study_settings": "select 'theirs' as owner",
    "eviction_gaps": """
        {{ config(materialized='table') }}
        {{ onomast.disparities(
            ref('defendants'), outcome=['evicted', 'Rent'], control='term', by='court',
            cluster='household', last_name='surname', zip='home_zip', race='race',
            ethnicity='ethnicity', label_map={'Z': 'other'}
        ) }}
    """,
    "defendant_shares": """
        {{ config(materialized='table') }}
        {{ onomast.group_shares(ref('defendants'), key='filing_id',
            last_name='surname', case_id='docket') }}
    """,
    "surnames_imputed": """
        {{ config(materialized='table') }}
        {{ onomast.impute(ref('defendants'), last_name='surname') }}
    """,
    "full_names": """
        select filing_id, concat_ws(' ', given_name, middle_name, surname) as party
        from {{ ref('defendants') }}
    """,
    "full_names_imputed": """
        {{ config(materialized='table') }}
        {{ onomast.impute(ref('full_names'), full_name='party', explain=true) }}
    """,
}


@pytest.fixture(scope="module")
def project(records, tmp_path_factory):
    """The example, reading our records, with a few more models."""
    folder = tmp_path_factory.mktemp("package") / "project"
    ignored = shutil.ignore_patterns("seeds", "dbt_packages", "target", "package-lock.yml")
    shutil.copytree(ROOT / "examples/dbt_package", folder, ignore=ignored)
    with (folder / "dbt_project.yml").open("a") as file:
        file.write(VARS)
    for name, sql in MODELS.items():
        (folder / f"models/{name}.sql").write_text(sql)
    write_seeds(isles(["hill", "shore"]), folder / "seeds", "isles")
    write_seeds(us_cut(records), folder / "seeds", "cut")
    manual = (ROOT / "docs/reference.md").read_text()
    (folder / "macros").mkdir()
    (folder / "macros/seeds.sql").write_text(re.search(r"(?s)```jinja\n(.*?)```", manual)[1])
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ONOMAST_GIT_URL", git_url(folder.parent / "onomast.git"))
        subprocess.run([sys.executable, "-m", "dbt.cli.main", "deps"], cwd=folder, check=True)
        yield folder


@pytest.fixture(scope="module")
def dbt(project, servers):
    """Runs a command of the user's project on an engine."""

    def invoke(engine, *arguments, succeeds=True):
        flags = [*servers(engine).profile(project), "--project-dir", str(project)]
        done = dbtRunner().invoke([*arguments, *flags, "--log-level-file", "none"])
        DuckDBConnectionManager.close_all_connections()
        faults = done.exception or [r.message for r in done.result if r.status == "error"]
        assert done.success == succeeds, faults
        return done.result

    return invoke


@pytest.fixture(scope="module")
def built(dbt):
    """The results of the first `dbt build` on an engine."""
    # Spark takes minutes to plan the rest, and test_study.py builds the same steps there.
    slow = ["defendants_imputed", "full_names_imputed", "eviction_gaps", "defendant_shares"]
    spared = {"spark": ["-s", "+int_records__scored", "+package:housing_court", "--exclude", *slow]}
    return cache(lambda engine: dbt(engine, "build", *spared.get(engine, [])).results)


@pytest.mark.parametrize("engine", ENGINES[1:])
def test_every_sql_mart_equals_duckdbs(engine, built, servers):
    built("duckdb")
    marts = [
        f"{node.schema}.{node.name}"
        for node in (result.node for result in built(engine))
        if node.resource_type == "model" and not PRIVATE.match(node.name)
    ]
    assert "analytics.surnames_imputed" in marts
    assert "analytics_onomast.disparities" in marts or engine == "spark"
    faults = {}
    for mart in marts:
        query = f"select * from {mart}" + " where setting <> 'engine'" * mart.endswith("provenance")
        try:
            difference = largest_difference(
                servers(engine).sql(query), servers("duckdb").sql(query)
            )
            assert difference <= 1e-6, difference
        except AssertionError as error:
            faults[mart] = str(error)
    assert not faults


def test_the_macro_and_the_mart_equal_the_python_api(built, servers, records, tmp_path):
    built("duckdb")
    save_pack(us_cut(records), tmp_path)
    own = records[["filing_id", "given_name", "surname", "home_zip"]]
    expected = onomast.impute(own, pack=tmp_path)
    found = servers("duckdb").sql(f"select {', '.join(expected)} from analytics.defendants_imputed")
    assert largest_difference(found, expected) <= 1e-9
    expected = onomast.impute(records, pack=tmp_path).filter(regex="^p_|filing_id")
    columns = ", ".join(expected).replace("filing_id", "record_id as filing_id")
    query = f"select {columns} from analytics_onomast.probabilities where method = 'full'"
    assert largest_difference(servers("duckdb").sql(query), expected) <= 1e-9


@pytest.mark.parametrize("engine", ENGINES)
def test_nothing_of_ours_lands_among_the_users_tables(engine, built, servers):
    nodes = [result.node for result in built(engine) if result.node.resource_type != "test"]
    assert {(node.package_name, node.schema) for node in nodes} == {
        ("onomast", "analytics_onomast"),
        ("housing_court", "analytics"),
    }
    assert servers(engine).sql("select * from analytics.calibration").values.tolist() == [
        ["theirs"]
    ]


def test_spark_broadcasts_the_reference_tables(built, servers):
    (scoring,) = [r.node for r in built("spark") if r.node.name == "int_records__scored"]
    limit = "spark.sql.maxPlanStringLength"
    servers("spark").sql(f"set {limit} = {2**30}")
    n_scans, shuffled = unbroadcast_scans(servers("spark"), scoring.compiled_code)
    servers("spark").sql(f"set {limit} = {SETTINGS['spark'][limit]}")
    assert n_scans > 0
    assert not shuffled


@pytest.mark.parametrize("engine", ENGINES[:2])
def test_check_gates_a_warehouse_that_only_dbt_built(engine, built, servers, tmp_path, capsys):
    built(engine)
    check = ["check", *servers(engine).profile(tmp_path), "--out", str(tmp_path)]
    assert main([*check, "--min-group-labels", "1"]) == 0
    assert main([*check, "--min-labels", "1000000"]) == 1
    assert "<failure" in (tmp_path / "checks/junit.xml").read_text()
    capsys.readouterr()
    assert main([*check, "--schema", "raw"]) == 1
    assert "raw does not hold a finished study" in capsys.readouterr().err


# The tests from here on rescore, and so must come last.
SCORED = "analytics_onomast.int_records__scored"


def mark_scores(server):
    """Gives every stored record a name_match that scoring would never give."""
    if server.engine == "spark":
        cells = ", ".join(server.sql(f"select * from {SCORED} limit 0"))
        marked = cells.replace("name_match", "'kept' as name_match")
        server.sql(f"create table raw.marked as select {marked} from {SCORED}")
        server.sql(f"insert overwrite {SCORED} select * from raw.marked")
    else:
        server.sql(f"update {SCORED} set name_match = 'kept'")


@pytest.fixture(scope="module")
def rescore(dbt, built, servers, records, tmp_path_factory):
    """Scores a changed source, in which 0 is new, 5 is gone, and 2, 3, 4 and 6 differ."""
    changed = records.set_index("filing_id")
    changed.loc[0] = changed.loc[10]
    changed.loc[2, "surname"], changed.loc[3, "state"] = "Kowalski", "VT"
    changed.loc[4, "evicted"] = "withdrawn"
    changed.loc[6, ["home_zip", "county"]] = changed.loc[6, ["county", "home_zip"]].to_numpy()
    path = tmp_path_factory.mktemp("changed") / "changed.parquet"
    changed.drop(5).reset_index().to_parquet(path)
    load = cache(lambda engine: servers(engine).load("changed", path))

    def score(engine, *flags, **settings):
        built(engine)
        load(engine)
        mark_scores(servers(engine))
        select = ["-s", "stg_onomast__records", "int_records__scored"]
        dbt(engine, "run", *select, *vars_flag({"relation": "raw.changed", **settings}), *flags)
        return servers(engine).sql(f"select * from {SCORED}")

    return score


@pytest.mark.parametrize("engine", ENGINES[::-1])
def test_a_rerun_scores_only_what_changed_and_equals_a_full_refresh(engine, rescore, refreshed):
    found = rescore(engine)
    assert set(found.query("name_match != 'kept'")["record_id"]) == {0, 2, 3, 4, 6}
    differing = ["name_match", "input_hash", "scoring_hash"]
    assert largest_difference(*(t.drop(columns=differing) for t in (found, refreshed))) <= 1e-9


@pytest.fixture(scope="module")
def refreshed(rescore, dbt):
    """The changed source, scored afresh on DuckDB. The stored table is then put back."""
    found = rescore("duckdb", "--full-refresh")
    assert "kept" not in set(found["name_match"])
    dbt("duckdb", "run", "-s", "stg_onomast__records", "int_records__scored")
    return found


@pytest.mark.parametrize("engine", ENGINES[:2])
def test_a_change_of_pack_or_method_rescores_everything(engine, rescore, servers):
    servers(engine).sql(
        "update analytics_onomast.ref_names set ll_aian = -9 where name_key = 'LEE'"
    )
    assert "kept" not in set(rescore(engine)["name_match"])
    assert "kept" not in set(rescore(engine, method="bisg")["name_match"])


def test_a_repeated_key_is_refused_and_the_last_scores_stay(dbt, built, servers):
    built("postgres")
    count = f"select count(*) from {SCORED}"
    before = servers("postgres").sql(count)
    select = ["-s", "stg_onomast__records", "int_records__scored"]
    results = dbt("postgres", "run", *select, *vars_flag({"key": "court"}), succeeds=False)
    assert 'The key "court" is blank or repeated' in results[0].message
    assert servers("postgres").sql(count).equals(before)


@pytest.mark.parametrize("engine", ENGINES[1:])
def test_a_pack_may_come_from_the_users_seeds(engine, dbt, built, servers):
    built(engine)
    dbt(
        engine,
        "run",
        "-s",
        "ref_groups",
        "ref_name_counts",
        "ref_names",
        *vars_flag({"pack": "isles"}),
    )
    names = servers(engine).sql("select * from analytics_onomast.ref_names where kind = 'last'")
    assert np.allclose(np.exp(names.sort_values("name_key")["ll_textbook_hill"]), [0.9, 0.1])
    groups = servers(engine).sql("select display_name from analytics_onomast.ref_groups")
    assert "hill's \\ folk" in set(groups["display_name"])
