"""Tells whether a kept file is still as it was written, nearly always without reading it.

A seal lies beside the file. Its name holds the digest, so two writers never spoil each other's,
and its text is the size and time that the file had when it last matched.
"""

import hashlib
from contextlib import suppress
from pathlib import Path


def put_sealed(draft: Path, path: Path) -> None:
    """Move `draft` to `path`. The seal comes first, so no reader finds the file without it."""
    _seal(path, draft).write_bytes(_stamp(draft))
    draft.replace(path)


def is_intact(path: Path) -> bool:
    try:
        stamp = _stamp(path)
        if any(seal.read_bytes() == stamp for seal in path.parent.glob(f"{path.name}.*.seal")):
            return True
        seal = _seal(path, path)
        if not seal.exists():
            return False
    except OSError:
        return False
    with suppress(OSError):  # the folder may be read-only
        seal.write_bytes(stamp)
    return True


def _seal(path: Path, content: Path) -> Path:
    with content.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    return path.with_name(f"{path.name}.{digest[:32]}.seal")


def _stamp(path: Path) -> bytes:
    status = path.stat()
    return f"{status.st_size} {status.st_mtime_ns}".encode()
