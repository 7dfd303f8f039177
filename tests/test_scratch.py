import subprocess
import sys

from onomast.core.files import private_folder

KILLED = """
import os, pathlib, sys
from onomast.core.files import private_folder
with private_folder(pathlib.Path(sys.argv[1])) as folder:
    (folder / "names").write_text("killed")
    os._exit(9)
"""


def test_a_later_run_removes_what_a_killed_one_left_and_nothing_else(tmp_path):
    (mine := tmp_path / "onomast-mine").mkdir()
    (mine / "names").write_text("mine")
    with private_folder(tmp_path) as live:
        (live / "names").write_text("live")
        live.with_name(f"{live.name}-link").symlink_to(mine)
        subprocess.run([sys.executable, "-c", KILLED, tmp_path])
        assert {p.read_text() for p in tmp_path.glob("*/names")} == {"mine", "live", "killed"}
        with private_folder(tmp_path):
            assert {p.read_text() for p in tmp_path.glob("*/names")} == {"mine", "live"}
