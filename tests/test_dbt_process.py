"""dbt's process, with a stand-in for dbt."""

import os
import subprocess
import sys
import time
from pathlib import Path

import pytest
from filelock import FileLock

PARENT = """
import pathlib
from onomast.backends.dbt_process import run_dbt
run_dbt(["run"], {"engine": True}, pathlib.Path.cwd())
"""
DBT = """
import os, pathlib, time, types
from filelock import FileLock

class dbtRunner:
    def __init__(self, manifest, listeners): pass

    def invoke(self, arguments):
        with FileLock("building"):
            stdin = os.read(0, 1)
            pathlib.Path("started").write_bytes(stdin)
            time.sleep(float(os.environ["SECONDS_TO_BUILD"]))
        return types.SimpleNamespace(success=True, exception=None, result=None)
"""


@pytest.fixture
def start(tmp_path):
    (cli := tmp_path / "stand_in" / "dbt" / "cli").mkdir(parents=True)
    (cli.parent / "__init__.py").touch()
    (cli / "main.py").write_text(DBT)
    paths = os.pathsep.join([str(cli.parents[1]), *(str(Path(p).resolve()) for p in sys.path)])
    parents = []

    def start(seconds):
        environment = os.environ | {"PYTHONPATH": paths, "SECONDS_TO_BUILD": str(seconds)}
        command = [sys.executable, "-c", PARENT]
        parents.append(
            subprocess.Popen(command, cwd=tmp_path, env=environment, stdin=subprocess.PIPE)
        )
        return parents[-1]

    yield start
    for parent in parents:
        parent.kill()
        parent.communicate()


def test_dbt_runs_to_its_end_with_an_input_that_cannot_block(start):
    assert start(1).wait(20) == 0


def test_dbt_ends_soon_after_its_parent_is_killed(start, tmp_path):
    parent, deadline = start(60), time.monotonic() + 20
    while not (tmp_path / "started").exists():
        assert time.monotonic() < deadline
        time.sleep(0.05)
    parent.kill()
    with FileLock(tmp_path / "building", timeout=5):
        pass
