import duckdb
import pytest

from onomast import OnomastError
from onomast.api.inputs import stage_inputs
from onomast.core.settings import Settings
from onomast.engine import open_engine


def test_each_input_may_have_its_own_encoding(tmp_path):
    sources = {name: tmp_path / f"{name}.csv" for name in ("new", "old")}
    sources["new"].write_text("surname\nPeña\n", encoding="utf-8")
    sources["old"].write_text("surname\nMuñoz\n", encoding="cp1252")

    def surnames(encoding):
        settings, database = Settings(encoding=encoding), tmp_path / "work.duckdb"
        with open_engine() as engine:
            stage_inputs(engine, sources, settings, database)
        with duckdb.connect(database) as con:
            return set(con.sql('select "onomast role last_name" from onomast_records').fetchall())

    with pytest.raises(OnomastError, match="--encoding old=cp1252"):
        surnames(None)
    with pytest.raises(OnomastError, match="datasets are new, old"):
        surnames("older=cp1252")
    assert surnames("old=cp1252") == {("Peña",), ("Muñoz",)}
