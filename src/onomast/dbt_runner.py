"""Runs dbt on the project, in a process of its own."""

import json
import os
import re
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from filelock import FileLock

from onomast.cache import DATABASE, reference_database
from onomast.dbt_process import PARENT_LOCK
from onomast.errors import OnomastError
from onomast.packs.manifest import BUILT_IN, PackName
from onomast.project import PROJECT

QUIET_FLAGS = (
    *("--quiet", "--no-use-colors", "--log-level-file", "none"),
    *("--no-send-anonymous-usage-stats", "--no-partial-parse", "--no-write-json", "--fail-fast"),
)
# No other setting changes a model's config or its refs. So one parse, which takes seconds, serves
# every study, and the cache learns nothing of any.
GRAPH_SETTINGS = ("pack", "relation", "key", "python_models")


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
    flags = [
        *QUIET_FLAGS,
        *("--project-dir", str(PROJECT), "--profiles-dir", str(PROJECT), "--target", "duckdb"),
        *("--target-path", str(workdir / "target"), "--log-path", str(workdir / "logs")),
    ]
    # A parse holds the paths of the seeds, and dbt would not see that the project had moved.
    graph = {name: settings[name] for name in GRAPH_SETTINGS if name in settings}
    graph["home"] = str(PROJECT)
    is_reference = settings.get("engine")
    job = {
        "parse": ["parse", *vars_flag(graph), *flags, "--partial-parse"],
        "command": [*arguments, *vars_flag(settings), *flags],
        "kept": None if is_reference else str(_kept_parse(settings.get("pack", "us"))),
    }
    command = [
        sys.executable,
        "-P",
        "-m",
        "onomast.dbt_process",
        json.dumps(job, ensure_ascii=False),
    ]
    # Variables meant for the user's own dbt project must not steer this one.
    environment = {k: v for k, v in os.environ.items() if not k.startswith("DBT_")}
    # The path is relative, since dbt parses again whenever it changes.
    environment |= {"DO_NOT_TRACK": "1", "ONOMAST_DATABASE": DATABASE}
    with FileLock(workdir / PARENT_LOCK):
        done = subprocess.run(
            command,
            env=environment,
            cwd=workdir,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
    if done.returncode:
        raise dbt_error(done.stdout + done.stderr)


def _kept_parse(pack: PackName) -> Path:
    return reference_database(pack).with_name("parsed.msgpack")
