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


def pack_var(pack: PackName) -> str:
    """The value of the var onomast_pack."""
    return str(pack) if pack in BUILT_IN else str(Path(pack).resolve())


def run_dbt(
    arguments: Sequence[str],
    settings: Mapping[str, Any],
    workdir: Path,
    connection: Sequence[str] = (),
) -> None:
    """Run a dbt command with each setting as the var onomast_<name>.

    It builds in `workdir`/onomast.duckdb, unless `connection` holds flags that choose another
    profile. Logs and compiled SQL go to `workdir`; nothing is written to the project.
    """
    # dbt renders a var that is a string as Jinja, but not one inside a list or a dictionary.
    variables = {
        f"onomast_{name}": value.replace("{", "{{ '{' }}") if isinstance(value, str) else value
        for name, value in settings.items()
    }
    command = [
        *(sys.executable, "-P", "-c", "from dbt.cli.main import cli; cli()", *arguments),
        *("--project-dir", str(PROJECT), "--vars", json.dumps(variables, ensure_ascii=False)),
        *("--target-path", str(workdir / "target"), "--log-path", str(workdir / "logs")),
        *("--quiet", "--no-use-colors", "--no-partial-parse", "--log-level-file", "none"),
        *("--no-send-anonymous-usage-stats", "--fail-fast"),
        *(connection or ("--profiles-dir", str(PROJECT), "--target", "duckdb")),
    ]
    # Variables meant for the user's own dbt project must not steer this one.
    inherited = {k: v for k, v in os.environ.items() if connection or not k.startswith("DBT_")}
    environment = {"DO_NOT_TRACK": "1", "ONOMAST_DATABASE": str(workdir / "onomast.duckdb")}
    done = subprocess.run(
        command, env=inherited | environment, cwd=workdir, capture_output=True, text=True
    )
    if done.returncode:
        output = (done.stdout + done.stderr).strip()
        # A model that refuses its input starts its message so; dbt wraps it in a stack trace.
        refusal = re.search(r"(?:\bonomast|OnomastError): (.+)", output)
        raise OnomastError(refusal[1] if refusal else f"dbt stopped:\n{output[-2000:]}")
