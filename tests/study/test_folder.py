import json
import os
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing

import pytest

from onomast import OnomastError
from onomast.publish.folder import StudyFolder

OLD = {"onomast.duckdb": "old", "report.html": "old", "stale.csv": "old", "checks/a.xml": "old"}
NEW = {"onomast.duckdb": "new", "report.html": "new", "fresh.csv": "new", "checks/a.xml": "new"}
MINE = {"notes.txt": "mine", "checks/mine.txt": "mine"}


def put(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def write(folder, files):
    with StudyFolder(folder).replacing() as (_, staged):
        put(staged, files)


def shown(folder):
    paths = [p for p in folder.rglob("*") if p.is_file() and ".onomast" not in p.parts]
    return {p.relative_to(folder).as_posix(): p.read_text() for p in paths}


@pytest.fixture
def folder(tmp_path):
    put(tmp_path / "study", MINE)
    write(tmp_path / "study", OLD)
    return tmp_path / "study"


def test_a_rerun_replaces_our_files_and_no_others(folder):
    put(folder, {"onomast.duckdb.wal": "would be replayed into the new database"})
    write(folder, NEW)
    assert shown(folder) == NEW | MINE


@pytest.mark.parametrize("theirs", ["fresh.csv", "fresh.csv/inside.txt"])
def test_a_file_of_the_user_is_never_overwritten(folder, theirs):
    put(folder, {theirs: "mine"})
    with pytest.raises(OnomastError, match=r"fresh\.csv was not written by onomast"):
        write(folder, NEW)
    assert shown(folder) == OLD | MINE | {theirs: "mine"}


@pytest.mark.parametrize("error", [OSError, KeyboardInterrupt])
def test_a_failure_changes_nothing_and_leaves_nothing(folder, tmp_path, error):
    before = sorted(tmp_path.rglob("*"))
    for path in folder, tmp_path / "new":
        with pytest.raises(error), StudyFolder(path).replacing() as (scratch, staged):
            assert scratch.stat().st_mode & 0o077 == staged.stat().st_mode & 0o077 == 0
            put(staged, NEW)
            raise error
        assert not scratch.exists()
    assert sorted(tmp_path.rglob("*")) == before
    assert shown(folder) == OLD | MINE


def test_a_second_writer_is_turned_away(folder):
    with StudyFolder(folder).replacing() as (scratch, staged):
        put(staged, NEW)
        with pytest.raises(OnomastError, match="Another run"):
            write(folder, OLD)
        assert scratch.exists()
    assert shown(folder) == NEW | MINE


def test_the_lock_file_of_release_0_2_is_no_obstacle(folder):
    (folder / ".onomast/lock").unlink()
    with closing(sqlite3.connect(folder / ".onomast/lock")) as lock:
        lock.execute("pragma journal_mode = off")
        lock.execute("begin exclusive")
    write(folder, NEW)
    assert shown(folder) == NEW | MINE


KILLED = """
import json, os, runpy, sys
path, module, files, steps = sys.argv[1], sys.argv[2], json.loads(sys.argv[3]), int(sys.argv[4])
with runpy.run_path(module)["StudyFolder"](path).replacing() as (scratch, staged):
    (scratch / "names").write_text("names")
    for name, text in files.items():
        (staged / name).parent.mkdir(exist_ok=True)
        (staged / name).write_text(text)
    left = iter(range(steps))
    changes = ("os.rename", "os.remove", "os.rmdir", "os.mkdir")
    sys.addaudithook(lambda event, _: event in changes and next(left, None) is None and os._exit(9))
"""


def test_a_kill_before_any_change_on_disk_leaves_one_whole_study(folder, tmp_path, monkeypatch):
    (tmp_path / "tmp").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "tmp"))
    module = sys.modules[StudyFolder.__module__].__file__
    command = [sys.executable, "-c", KILLED, folder, module, json.dumps(NEW)]
    environment = os.environ | {"TMPDIR": tempfile.tempdir}
    outcomes = []
    while code := subprocess.run([*command, str(len(outcomes))], env=environment).returncode:
        assert code == 9
        assert {"onomast.duckdb", "report.html"} <= set(shown(folder))
        StudyFolder(folder).recover()
        outcomes.append([OLD | MINE, NEW | MINE].index(shown(folder)))
        write(folder, OLD)
        assert shown(folder) == OLD | MINE
        assert not list((tmp_path / "tmp").glob("*/*"))
    assert outcomes == sorted(outcomes) and set(outcomes) == {0, 1}


@pytest.mark.parametrize(
    ("index", "message"),
    [
        ('{"format": 2, "files": []}', "has format 2"),
        ('{"format": 1, "files": ["../theirs.txt"]}', "damaged"),
        ("{", "damaged"),
    ],
)
def test_an_index_that_cannot_be_trusted_is_refused(folder, index, message):
    put(folder, {".onomast/study.json": index})
    with pytest.raises(OnomastError, match=message):
        write(folder, NEW)
    assert shown(folder) == OLD | MINE


def test_out_must_not_be_a_file(folder):
    with pytest.raises(OnomastError, match="is a file"):
        write(folder / "notes.txt", NEW)
