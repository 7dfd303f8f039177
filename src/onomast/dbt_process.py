"""What runs in dbt's process: `dbt parse`, then the command on the project so parsed."""

import filecmp
import gc
import json
import os
import shutil
import sys
import tempfile
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

PARSED = Path("target", "partial_parse.msgpack")


def main(parse: list[str], command: list[str], kept: str | None) -> None:
    """dbt starts from the parsed project in the file `kept`, if it finds that still current."""
    gc.set_threshold(100_000)  # dbt makes many small objects, and keeps them
    # The input closes when the parent dies, however it is killed, and dbt must not build on.
    threading.Thread(target=lambda: os.read(0, 1) or os._exit(1), daemon=True).start()
    manifest = None
    if kept:
        PARSED.parent.mkdir(exist_ok=True)
        with suppress(OSError):
            shutil.copyfile(kept, PARSED)
        manifest = _invoke(parse)
        with suppress(OSError):  # a cache may be read-only
            _keep(Path(kept))
    _invoke(command, manifest)
    gc.freeze()  # or Python would search all those objects on its way out


def _invoke(arguments: list[str], manifest: Any = None) -> Any:
    from dbt.cli.exceptions import DbtUsageException
    from dbt.cli.main import dbtRunner

    done = dbtRunner(manifest).invoke(arguments)
    if not done.success:
        # dbt has printed any other kind of error.
        sys.exit(str(done.exception) if isinstance(done.exception, DbtUsageException) else 1)
    return done.result


def _keep(kept: Path) -> None:
    """Other runs may be reading the file, so it is replaced whole."""
    if not (kept.exists() and filecmp.cmp(kept, PARSED, shallow=False)):
        with tempfile.TemporaryDirectory(dir=kept.parent) as drafts:
            Path(shutil.copy(PARSED, drafts)).replace(kept)


if __name__ == "__main__":
    main(**json.loads(sys.argv[1]))
