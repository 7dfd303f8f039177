"""Runs dbt on a DuckDB file in a process of its own, which starts from a kept parse."""

import gc
import hashlib
import json
import os
import subprocess
import sys
import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from filelock import FileLock

from onomast.backends.dbt_runner import graph_vars, invoke, vars_flag
from onomast.core.errors import OnomastError
from onomast.core.files import whole_file
from onomast.core.project import DATABASE, PROJECT, cache_folder

PARSED = Path("target", "partial_parse.msgpack")
PARENT_LOCK = "parent.lock"
REFUSAL = "refusal.txt"


def run_dbt(arguments: Sequence[str], variables: Mapping[str, Any], workdir: Path) -> None:
    """Run a dbt command on `workdir`/onomast.duckdb. Nothing is written to the project.

    dbt starts from a parse that is kept in the cache, if it finds that still current.
    """
    flags = [
        *("--project-dir", str(PROJECT), "--profiles-dir", str(PROJECT), "--target", "duckdb"),
        *("--target-path", str(workdir / "target"), "--log-path", str(workdir / "logs")),
    ]
    # A parse holds the paths of the seeds, and dbt would not see that the project had moved.
    graph = vars_flag(graph_vars(variables) | {"home": str(PROJECT)})
    job = {
        "parse": ["parse", *graph, *flags, "--partial-parse"],
        "command": [*arguments, *vars_flag(variables), *flags],
        "kept": str(
            cache_folder() / "reference-parses" / _digest(str(graph).encode()).decode()[:20]
        ),
    }
    (workdir / "job.json").write_text(json.dumps(job))
    # Variables meant for the user's own dbt project must not steer this one.
    environment = {k: v for k, v in os.environ.items() if not k.startswith("DBT_")}
    # The path is relative, since dbt parses again whenever it changes.
    environment |= {"DO_NOT_TRACK": "1", "ONOMAST_DATABASE": DATABASE}
    command = [sys.executable, "-P", "-m", __name__]
    with FileLock(workdir / PARENT_LOCK):
        done = subprocess.run(
            command, env=environment, cwd=workdir, stdin=subprocess.DEVNULL, capture_output=True
        )
    if (workdir / REFUSAL).exists():
        raise OnomastError((workdir / REFUSAL).read_text(encoding="utf-8"))
    if done.returncode:
        raise OnomastError(f"dbt stopped:\n{done.stderr.decode(errors='replace')[-2000:]}")


def main(parse: list[str], command: list[str], kept: str) -> None:
    """What the other process does."""
    gc.set_threshold(100_000)  # dbt makes many small objects, and keeps them
    threading.Thread(target=_end_with_parent, daemon=True).start()
    PARSED.parent.mkdir(exist_ok=True)
    with suppress(OSError):
        _restore(Path(kept))
    try:
        manifest = invoke(parse)
        with suppress(OSError):  # a cache may be read-only
            _keep(Path(kept))
        invoke(command, manifest)
    except OnomastError as error:
        Path(REFUSAL).write_text(str(error), encoding="utf-8")
    gc.freeze()  # or Python would search all those objects on its way out


def _end_with_parent() -> None:
    """The parent's lock ends when it dies, however it is killed, and dbt must not build on.

    A pipe would tell that too, but on Windows a thread that waits on stdin can stop any DLL from
    loading (numpy issue 24290).
    """
    with FileLock(PARENT_LOCK).acquire(poll_interval=0.25):
        os._exit(1)


def _restore(kept: Path) -> None:
    """dbt would take a damaged parse for the project's SQL, so the file begins with a digest."""
    digest, _, parse = kept.read_bytes().partition(b"\n")
    if digest == _digest(parse):
        PARSED.write_bytes(parse)


def _keep(kept: Path) -> None:
    """Other runs may be reading the file, so it is replaced whole."""
    parse = PARSED.read_bytes()
    content = _digest(parse) + b"\n" + parse
    if not (kept.exists() and kept.read_bytes() == content):
        kept.parent.mkdir(exist_ok=True, mode=0o700)
        with whole_file(kept) as draft:
            draft.write_bytes(content)


def _digest(content: bytes) -> bytes:
    return hashlib.sha256(content).hexdigest().encode()


if __name__ == "__main__":
    main(**json.loads(Path("job.json").read_text()))
