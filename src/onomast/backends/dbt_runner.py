"""Runs a dbt command in this process, and turns its failure into a message for the user."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from onomast.core.errors import OnomastError
from onomast.reference.manifest import BUILT_IN, PackName

QUIET_FLAGS = (
    *("--quiet", "--no-use-colors", "--log-level", "none", "--log-level-file", "none"),
    *("--no-send-anonymous-usage-stats", "--no-partial-parse", "--no-write-json", "--fail-fast"),
)
# The events in which dbt says what went wrong.
FAULTS = ("DebugCmdResult", "RunResultError", "RunningOperationCaughtError")


def pack_var(pack: PackName) -> str:
    """The value of the var onomast_pack."""
    return str(pack) if pack in BUILT_IN else str(Path(pack).resolve())


def graph_vars(variables: Mapping[str, Any]) -> dict[str, Any]:
    """All that decides a model's config or its refs, when the records are a relation.

    So one parse, which takes seconds, serves many studies and packs, and tells nothing of any.
    """
    return {
        "pack": "us" if variables.get("pack", "us") in BUILT_IN else "./folder",
        "key": "key" if variables.get("key") else None,
        "python_models": variables.get("python_models", True),
        "relation": "records",
        "engine": True,
    }


def vars_flag(variables: Mapping[str, Any]) -> tuple[str, str]:
    """The flag that gives each as the var onomast_<name>."""
    # dbt renders a var that is a string as Jinja, but not one inside a list or a dictionary.
    named = {
        f"onomast_{name}": value.replace("{", "{{ '{' }}") if isinstance(value, str) else value
        for name, value in variables.items()
    }
    return "--vars", json.dumps(named, ensure_ascii=False)


def invoke(
    arguments: Sequence[str], manifest: Any = None, listeners: Sequence[Callable[[Any], None]] = ()
) -> Any:
    """Run a dbt command, and return its result. `listeners` hear each of its events."""
    from dbt.cli.main import dbtRunner

    faults: list[str] = []

    def note_faults(event: Any) -> None:
        if event.info.name in FAULTS:
            faults.append(event.info.msg)

    command, *flags = arguments
    done = dbtRunner(manifest, [note_faults, *listeners]).invoke([command, *QUIET_FLAGS, *flags])
    if isinstance(done.exception, KeyboardInterrupt):
        raise done.exception
    if done.success:
        return done.result
    output = "\n".join(dict.fromkeys(faults)) or str(done.exception)
    if missing := re.search(r"Could not find adapter type (\w+)", output):
        raise OnomastError(
            f"dbt-{missing[1]} is not installed. Install it, or onomast with the extra "
            "[postgres] or [spark]."
        )
    # A model that refuses its input starts its message so; dbt wraps it in a stack trace.
    refusal = re.search(r"(?:\bonomast|OnomastError): (.+)", output)
    raise OnomastError(refusal[1] if refusal else f"dbt stopped:\n{output.strip()[-2000:]}")
