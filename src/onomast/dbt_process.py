"""What runs in dbt's process: `dbt parse`, then the command on the project so parsed."""

import gc
import hashlib
import json
import os
import sys
import tempfile
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

from filelock import FileLock

PARSED = Path("target", "partial_parse.msgpack")
PARENT_LOCK = "parent.lock"


def main(parse: list[str], command: list[str], kept: str | None) -> None:
    """dbt starts from the parsed project in the file `kept`, if it finds that still current."""
    gc.set_threshold(100_000)  # dbt makes many small objects, and keeps them
    threading.Thread(target=_end_with_parent, daemon=True).start()
    manifest = None
    if kept:
        PARSED.parent.mkdir(exist_ok=True)
        with suppress(OSError):
            _restore(Path(kept))
        manifest = _invoke(parse)
        with suppress(OSError):  # a cache may be read-only
            _keep(Path(kept))
    _invoke(command, manifest)
    gc.freeze()  # or Python would search all those objects on its way out


def _end_with_parent() -> None:
    """The parent's lock ends when it dies, however it is killed, and dbt must not build on.

    A pipe would tell that too, but on Windows a thread that waits on stdin can stop any DLL from
    loading (numpy issue 24290).
    """
    with FileLock(PARENT_LOCK).acquire(poll_interval=0.25):
        os._exit(1)


def _invoke(arguments: list[str], manifest: Any = None) -> Any:
    from dbt.cli.exceptions import DbtUsageException
    from dbt.cli.main import dbtRunner

    done = dbtRunner(manifest).invoke(arguments)
    if not done.success:
        # dbt has printed any other kind of error.
        sys.exit(str(done.exception) if isinstance(done.exception, DbtUsageException) else 1)
    return done.result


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
        with tempfile.TemporaryDirectory(dir=kept.parent) as drafts:
            Path(drafts, kept.name).write_bytes(content)
            Path(drafts, kept.name).replace(kept)


def _digest(content: bytes) -> bytes:
    return hashlib.sha256(content).hexdigest().encode()


if __name__ == "__main__":
    main(**json.loads(sys.argv[1]))
