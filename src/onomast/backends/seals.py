"""Tells whether a kept file is still as it was written, nearly always without reading it.

A seal lies beside the file. Its name holds the digest, so two writers never spoil each other's,
and its text is the size and time that the file had when it last matched.
"""

import hashlib
from contextlib import suppress
from pathlib import Path


def seal(draft: Path, path: Path) -> None:
    """Seal a file before it is moved to `path`, so that no reader finds it there without one."""
    _seal(path, draft).write_bytes(_stamp(draft))


def is_intact(path: Path) -> bool:
    try:
        stamp = _stamp(path)
        if any(kept.read_bytes() == stamp for kept in path.parent.glob(f"{path.name}.*.seal")):
            return True
        own = _seal(path, path)
        if not own.exists():
            return False
    except OSError:
        return False
    with suppress(OSError):  # the folder may be read-only
        own.write_bytes(stamp)
    return True


def _seal(path: Path, content: Path) -> Path:
    with content.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    return path.with_name(f"{path.name}.{digest[:32]}.seal")


def _stamp(path: Path) -> bytes:
    status = path.stat()
    return f"{status.st_size} {status.st_mtime_ns}".encode()
