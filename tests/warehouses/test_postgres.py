"""Reruns and refusals of `onomast run --profile`, on Postgres with a small pack of its own."""

import uuid

import duckdb
import numpy as np
import pandas as pd
import pytest

import onomast
from benchmarks.comparing import largest_difference
from onomast.core.errors import OnomastError
from onomast.core.settings import Settings
from onomast.packs.store import save_pack
from onomast.warehouse.connection import connect
from onomast.warehouse.postgres import PostgresTransfer
from onomast.warehouse.transfer import Transfer
from tests.warehouses.packs import isles

N = 400


def save(folder, slugs):
    save_pack(isles(slugs), folder)
    return folder


@pytest.fixture(scope="module")
def server(servers, tmp_path_factory):
    rng, path = np.random.default_rng(3), tmp_path_factory.mktemp("roll") / "roll.parquet"
    group = rng.choice(["hill", "shore"], N)
    surname = np.where(rng.random(N) < 0.9, group, rng.permutation(group))
    roll = {"Id": [str(uuid.UUID(int=i)) for i in range(N)], "Family Name": surname + "son"}
    pd.DataFrame(roll).assign(told=group, typo="hil", won=rng.random(N) < 0.5).to_parquet(path)
    server = servers("postgres")
    server.load("roll", path)
    server.sql('alter table raw.roll alter "Id" type uuid using "Id"::uuid')
    server.sql('alter table raw.roll rename to "The Roll"')
    return server


@pytest.fixture(scope="module")
def run(server, tmp_path_factory):
    folder = tmp_path_factory.mktemp("isles")
    server.profile(folder)
    usual = {"profile": "mine", "profiles_dir": folder, "schema": "isles", "out": folder / "out"}
    usual |= {"relation": 'raw."The Roll"', "pack": save(folder / "pack", ["hill", "shore"])}
    usual |= {"key": "id", "race": "told", "outcomes": ["WON"]}

    def run(**changes):
        return onomast.run(**usual | changes)

    run.pack = usual["pack"]
    return run


@pytest.fixture(scope="module")
def study(run):
    return run()


def shares(server):
    return server.sql("select * from isles.group_shares")


def test_results_join_back_on_a_key_of_the_users_type(study, server):
    joined = server.sql(
        'select "Family Name" as name, p_hill from isles.probabilities '
        'join raw."The Roll" on record_id = "Id" where method = \'surname\''
    )
    assert len(joined) == N
    assert np.allclose(joined["p_hill"], np.where(joined["name"] == "hillson", 0.9, 0.1))
    assert set(study.table("verdicts")["dataset"]) == {"The Roll"}


def test_a_refused_run_leaves_the_last_study_whole(study, run, server):
    before = shares(server)
    with pytest.raises(OnomastError, match='not recognised: "hil"'):
        run(race="typo")
    assert largest_difference(shares(server), before) == 0
    assert largest_difference(study.table("group_shares"), before) == 0
    assert len(server.sql("select * from isles.audit_probabilities"))


def test_a_reader_keeps_its_snapshot_while_a_model_s_study_is_published(study, run, server):
    roll = server.sql('select "Family Name", told from raw."The Roll"')
    model = onomast.fit(roll, race="told", pack=run.pack)
    with server.cursor() as reader:
        reader.execute("begin isolation level repeatable read; select 1")
        run(model=model, method="learned")
        reader.execute("select method, count(*) from isles.completed_records group by method")
        ((method, n),) = reader.fetchall()
    assert (method != "learned", n) == (True, N)
    now = server.sql(
        "select * from isles.probabilities where method = 'learned' order by record_id"
    )
    expected = onomast.impute(roll[["Family Name"]], model=model, pack=run.pack)
    assert np.allclose(now["p_hill"], expected["p_hill"], atol=1e-6)


def test_a_rerun_with_another_pack_rescores_and_keeps_the_users_views(study, run, server, tmp_path):
    server.sql("create view raw.their_view as select group_name from isles.verdicts")
    run(pack=save(tmp_path / "pack", ["hill", "shore", "fen"]))
    assert set(server.sql("select * from raw.their_view")["group_name"]) == {"hill", "shore", "fen"}
    found = server.sql("select p_fen from isles.probabilities where method = 'surname'")
    assert np.allclose(found["p_fen"], 0.05)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"relation": "raw.absent"}, "raw.absent cannot be read"),
        ({"relation": "raw.filings; drop schema raw"}, "SCHEMA.TABLE"),
        ({"schema": "raw"}, "which a run writes"),
        ({"outcomes": ["lost"]}, '"lost", which the relation lacks'),
        ({"by": "Family Name"}, "holds names"),
        ({"target": "absent"}, "does not have a target named 'absent'"),
        ({"profile": None}, "Add --profile"),
        ({"sources": "roll.csv"}, "give no files"),
    ],
)
def test_bad_options_are_refused(run, changes, message):
    with pytest.raises(OnomastError, match=message):
        run(**changes)


def test_a_users_table_of_the_same_name_is_never_replaced(run, server):
    server.sql("create schema lab; create table lab.calibration as select 1 as gauge")
    with pytest.raises(OnomastError, match=r"lab\.calibration is not part of a study"):
        run(schema="lab")
    assert list(server.sql("select * from lab.calibration")) == ["gauge"]


def test_a_second_run_is_kept_out(run, server):
    with server.cursor() as cursor:
        cursor.execute("select pg_advisory_lock(hashtext('onomast isles'))")
        with pytest.raises(OnomastError, match="Another run is writing isles"):
            run()


@pytest.mark.parametrize("kind", [PostgresTransfer, Transfer])
def test_rows_come_back_as_they_went(kind, server, tmp_path):
    server.profile(tmp_path)
    rows = duckdb.sql(
        "from (values (e'a,\"b\"\\n\\\\. %s ā', 0.1::double + 0.2, 1e0, true, 9007199254740993),"
        "('', 5e-324, 'inf', false, -1), (null, null, null, null, null)) t (text, x, y, flag, n)"
    )
    with (
        connect(Settings(profile="mine", profiles_dir=tmp_path), tmp_path) as connection,
        connection.between_commands(),
    ):
        transfer = kind(connection.adapter, tmp_path)
        transfer.write("raw.carried", rows, "raw.filings")
        assert transfer.read("raw.carried").read_all().equals(rows.to_arrow_table())
