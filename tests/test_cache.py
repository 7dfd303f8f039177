"""The cache, with a small database in place of what dbt builds."""

import hashlib
import os
import shutil
import tempfile

import duckdb
import pytest

from onomast import OnomastError
from onomast.backends import dbt_process
from onomast.backends.cache import reference_database
from onomast.core.project import DATABASE

N = 100_000


@pytest.fixture
def builds(tmp_path, monkeypatch):
    def run_dbt(arguments, settings, workdir):
        done.append(workdir)
        with duckdb.connect(workdir / DATABASE) as con:
            con.execute(f"create table numbers as from range({N}) as numbers(n)")

    done = []
    monkeypatch.setattr(dbt_process, "run_dbt", run_dbt)
    monkeypatch.setenv("ONOMAST_CACHE", str(tmp_path / "cache"))
    return done


def flipped(data):
    middle = len(data) // 2
    return data[:middle] + bytes([data[middle] ^ 1]) + data[middle + 1 :]


DAMAGE = {
    "empty": lambda data: b"",
    "cut": lambda data: data[: len(data) // 2],
    "overwritten": lambda data: b"x" * len(data),
    "one bit": flipped,
}


@pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)
def test_a_damaged_cache_is_rebuilt_once(builds, damage, capsys):
    database = reference_database()
    database.write_bytes(damage(database.read_bytes()))
    reference_database()
    with duckdb.connect(reference_database(), read_only=True) as con:
        assert con.execute("select sum(n) from numbers").fetchone() == (N * (N - 1) // 2,)
    assert len(builds) == 2
    assert capsys.readouterr().err.count("damaged") == 1


def test_a_sound_cache_is_read_only_after_it_is_copied(builds, tmp_path, monkeypatch):
    reference_database()
    shutil.copytree(tmp_path / "cache", tmp_path / "copy", copy_function=shutil.copyfile)
    digests, digest = [], hashlib.file_digest
    monkeypatch.setattr(hashlib, "file_digest", lambda *a: digests.append(a) or digest(*a))
    for cache, expected in ("cache", 0), ("copy", 1), ("copy", 1):
        monkeypatch.setenv("ONOMAST_CACHE", str(tmp_path / cache))
        reference_database()
        assert (len(digests), len(builds)) == (expected, 1)


def test_a_read_only_cache_serves_until_it_is_damaged(builds, monkeypatch):
    def refuse(*_, **__):
        raise PermissionError

    database = reference_database()
    os.utime(database, (1, 1))
    # Modes would not stop root.
    monkeypatch.setattr(type(database), "write_bytes", refuse)
    monkeypatch.setattr(tempfile, "mkdtemp", refuse)
    assert (reference_database(), len(builds)) == (database, 1)
    os.truncate(database, 9)
    with pytest.raises(OnomastError, match="Set ONOMAST_CACHE"):
        reference_database()


@pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)
def test_dbt_never_starts_from_a_damaged_parse(tmp_path, monkeypatch, damage):
    monkeypatch.chdir(tmp_path)
    parsed, kept, content = dbt_process.PARSED, tmp_path / "kept", b"select 1\n" * 99
    parsed.parent.mkdir()
    parsed.write_bytes(content)
    dbt_process._keep(kept)
    parsed.unlink()
    dbt_process._restore(kept)
    assert parsed.read_bytes() == content
    parsed.unlink()
    kept.write_bytes(damage(kept.read_bytes()))
    dbt_process._restore(kept)
    assert not parsed.exists()
