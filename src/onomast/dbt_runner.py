"""Runs dbt on the project, in a process of its own."""

import json
import os
import re
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from onomast.errors import OnomastError
from onomast.packs.manifest import BUILT_IN, PackName
from onomast.project import PROJECT

QUIET_FLAGS = (
    *("--quiet", "--no-use-colors", "--log-level-file", "none"),
    *("--no-send-anonymous-usage-stats", "--no-partial-parse", "--no-write-json", "--fail-fast"),
)
# The input closes when the parent dies, however it is killed, and dbt must not build on.
CHILD = """
import gc, os, threading
gc.set_threshold(100_000)  # dbt makes many small objects, and keeps them
threading.Thread(target=lambda: os.read(0, 1) or os._exit(1), daemon=True).start()
from dbt.cli.main import cli
cli()
"""


def pack_var(pack: PackName) -> str:
    """The value of the var onomast_pack."""
    return str(pack) if pack in BUILT_IN else str(Path(pack).resolve())


def vars_flag(settings: Mapping[str, Any]) -> tuple[str, str]:
    """The flag that gives each setting as the var onomast_<name>."""
    # dbt renders a var that is a string as Jinja, but not one inside a list or a dictionary.
    variables = {
        f"onomast_{name}": value.replace("{", "{{ '{' }}") if isinstance(value, str) else value
        for name, value in settings.items()
    }
    return "--vars", json.dumps(variables, ensure_ascii=False)


def dbt_error(output: str) -> OnomastError:
    """A model that refuses its input starts its message so; dbt wraps it in a stack trace."""
    refusal = re.search(r"(?:\bonomast|OnomastError): (.+)", output)
    return OnomastError(refusal[1] if refusal else f"dbt stopped:\n{output.strip()[-2000:]}")


def run_dbt(arguments: Sequence[str], settings: Mapping[str, Any], workdir: Path) -> None:
    """Run a dbt command on `workdir`/onomast.duckdb. Nothing is written to the project."""
    command = [
        *(sys.executable, "-P", "-c", CHILD, *arguments, *vars_flag(settings), *QUIET_FLAGS),
        *("--project-dir", str(PROJECT), "--profiles-dir", str(PROJECT), "--target", "duckdb"),
        *("--target-path", str(workdir / "target"), "--log-path", str(workdir / "logs")),
    ]
    # Variables meant for the user's own dbt project must not steer this one.
    environment = {k: v for k, v in os.environ.items() if not k.startswith("DBT_")}
    environment |= {"DO_NOT_TRACK": "1", "ONOMAST_DATABASE": str(workdir / "onomast.duckdb")}
    lifeline, held = os.pipe()
    with open(lifeline, "rb") as stdin, open(held, "wb"):  # noqa: PTH123
        done = subprocess.run(
            command, env=environment, cwd=workdir, stdin=stdin, capture_output=True, text=True
        )
    if done.returncode:
        raise dbt_error(done.stdout + done.stderr)
