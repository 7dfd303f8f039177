"""Private folders that do not outlive their process for long, and writing whole or not at all."""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path


@contextmanager
def private_folder(parent: Path | None = None, prefix: str = "onomast-") -> Iterator[Path]:
    """A folder in `parent` or TMPDIR that only the user can read, removed afterwards.

    It is locked while in use, and a lock ends with its process. So any such folder that can be
    locked was left by a killed run, and is removed first. Windows has no such lock.
    """
    with ExitStack() as locks:
        if sys.platform != "win32":
            # On a shared disk, another machine's locks may not show.
            prefix += f"scratch-{os.uname().nodename.replace('/', '')}-"
            _sweep(parent or Path(tempfile.gettempdir()), prefix)
        with tempfile.TemporaryDirectory(dir=parent, prefix=prefix) as folder:
            with suppress(OSError):
                locks.enter_context(_locked(folder, wait=True))
            yield Path(folder)


@contextmanager
def whole_file(path: Path) -> Iterator[Path]:
    """A private draft of a file or a folder, which replaces `path` if the block ends well."""
    target = path.resolve()
    with private_folder(target.parent, ".onomast-") as folder:
        draft = folder / target.name
        yield draft
        if target.exists():
            draft.chmod(target.stat().st_mode)
        if target.is_dir():
            target.rename(folder / f"{target.name}.old")
        draft.replace(target)


def _sweep(parent: Path, prefix: str) -> None:
    with suppress(OSError), os.scandir(parent) as entries:
        for path in [entry.path for entry in entries if entry.name.startswith(prefix)]:
            with suppress(OSError), _locked(path, wait=False):
                # An empty one may be new, and about to be locked.
                if Path(path).stat().st_uid == os.getuid() and any(Path(path).iterdir()):
                    shutil.rmtree(path)


@contextmanager
def _locked(folder: str, wait: bool) -> Iterator[None]:
    if sys.platform == "win32":
        raise OSError("Folders cannot be locked.")
    import fcntl

    handle = os.open(folder, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
    try:
        fcntl.flock(handle, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
        yield
    finally:
        os.close(handle)
