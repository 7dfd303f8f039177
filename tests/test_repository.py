"""`dbt deps` downloads every tracked file, so only the seeds may be large."""

import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
MAX_BYTES = 1_000_000


def test_no_tracked_file_outside_seeds_is_large():
    if not (ROOT / ".git").exists():
        pytest.skip("this copy is not a git checkout")
    tracked = subprocess.check_output(["git", "ls-files", "-z"], cwd=ROOT, encoding="utf-8")
    files = [name for name in tracked.split("\0") if (ROOT / name).is_file()]
    assert "dbt_project.yml" in files
    large = [name for name in files if (ROOT / name).stat().st_size > MAX_BYTES]
    assert [name for name in large if not name.startswith("seeds/")] == []
