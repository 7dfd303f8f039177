"""The README and the tutorials work as written. The housing one has a test of its own."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from onomast.core.project import PROJECT

PAGES = [
    PROJECT / "README.md",
    *sorted(PROJECT.glob("docs/**/*.md")),
    *PROJECT.glob("examples/*/*.md"),
]


@pytest.mark.parametrize(
    "pages",
    [["docs/tutorials/courts.md", "README.md"], ["docs/tutorials/crashes.md"]],
    ids=["courts", "crashes"],
)
def test_the_commands_run(tmp_path, pages):
    shutil.copytree(PROJECT / "examples" / "fars", tmp_path / "examples" / "fars")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    text = "".join((PROJECT / page).read_text(encoding="utf-8") for page in pages)
    blocks = re.findall(r"```(sh|python)\n(.*?)```", text, re.DOTALL)
    assert len(blocks) >= 4
    for language, code in blocks:
        done = subprocess.run(
            ["bash" if language == "sh" else "python", "-ec" if language == "sh" else "-c", code],
            cwd=tmp_path,
            env=os.environ | {"PATH": path},
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, code + done.stdout + done.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8"))
    for path, anchor in links:
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall("(?m)^#+ (.*)", target.read_text(encoding="utf-8").lower())
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]
