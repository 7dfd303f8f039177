"""The study folder: which files in it are ours, and how a new study replaces the last.

A study is written whole in `.onomast/staged`. One rename, to `.onomast/ready`, commits it, and
its files then move into place. Whoever next opens the folder finishes a move that a kill cut short.
"""

import json
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from onomast.core.errors import OnomastError
from onomast.core.files import private_folder
from onomast.core.project import DATABASE
from onomast.publish.databases import refuse_if_in_use

FORMAT = 1
INDEX = "study.json"


class StudyFolder:
    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path).resolve()
        self._own = self.path / ".onomast"
        self._ready = self._own / "ready"

    def files(self) -> list[str]:
        """The files of the last study; none if there has been none."""
        return _read_index(self._own / INDEX)

    def recover(self) -> None:
        """Finish moving a committed study into place."""
        if self._ready.exists():
            with self._locked():
                self._move_in()

    def refuse_to_overwrite(self, names: Iterable[str]) -> None:
        ours = self.files()
        for name in names:
            target = self.path / name
            blocked = target.is_dir() or (target.parent.exists() and not target.parent.is_dir())
            if blocked or (name not in ours and os.path.lexists(target)):
                raise OnomastError(
                    f"{target if os.path.lexists(target) else target.parent} was not written by "
                    "onomast, and the study would replace it. Move it, or choose another --out."
                )
            if name == DATABASE and target.exists():
                refuse_if_in_use(target)

    @contextmanager
    def replacing(self) -> Iterator[tuple[Path, Path]]:
        """Yield a private scratch folder, and a folder whose files become the study on success."""
        if self.path.exists() and not self.path.is_dir():
            raise OnomastError(f"{self.path} is a file. Give --out a folder.")
        is_new, staged = not self.path.exists(), self._own / "staged"
        self.path.mkdir(parents=True, exist_ok=True)
        self._own.mkdir(exist_ok=True)
        with self._locked():
            self._move_in()
            shutil.rmtree(staged, ignore_errors=True)
            try:
                staged.mkdir(mode=0o700)
                # Scratch holds names, so it lies outside a folder that may be shared.
                with private_folder() as scratch:
                    yield scratch, staged
                self._commit(staged)
            finally:
                shutil.rmtree(staged, ignore_errors=True)
                self._move_in()
                if not (self._own / INDEX).exists():
                    shutil.rmtree(self._own, ignore_errors=True)
                    with suppress(OSError):
                        if is_new:
                            self.path.rmdir()

    def _commit(self, staged: Path) -> None:
        names = sorted(p.relative_to(staged).as_posix() for p in staged.rglob("*") if p.is_file())
        self.refuse_to_overwrite(names)
        (staged / INDEX).write_text(json.dumps({"format": FORMAT, "files": names}, indent=2))
        for name in [*names, INDEX]:
            with (staged / name).open("rb+") as file:
                os.fsync(file.fileno())
        staged.rename(self._ready)

    def _move_in(self) -> None:
        """Every step can be repeated, and the index moves last."""
        if (self._ready / INDEX).exists():
            names = _read_index(self._ready / INDEX)
            # DuckDB would replay the old database's log into the new one.
            for name in {*self.files(), f"{DATABASE}.wal"} - set(names):
                (self.path / name).unlink(missing_ok=True)
            for name in names:
                if (self._ready / name).exists():
                    (self.path / name).parent.mkdir(parents=True, exist_ok=True)
                    (self._ready / name).replace(self.path / name)
            (self._ready / INDEX).replace(self._own / INDEX)
        shutil.rmtree(self._ready, ignore_errors=True)

    @contextmanager
    def _locked(self) -> Iterator[None]:
        """The lock ends with the process that holds it."""
        with ExitStack() as held:
            try:
                held.enter_context(FileLock(self._own / "lock", timeout=1))
            except Timeout as error:
                raise OnomastError(
                    f"Another run is writing {self.path}. Wait for it, or choose another --out."
                ) from error
            yield


def _read_index(index: Path) -> list[str]:
    if not index.exists():
        return []
    try:
        found = json.loads(index.read_text())
        version, names = found["format"], list(found["files"])
        is_sound = not any(Path(name).is_absolute() or ".." in Path(name).parts for name in names)
    except (ValueError, KeyError, TypeError):
        version, is_sound = FORMAT, False
    if version != FORMAT:
        raise OnomastError(
            f"{index} has format {version}, and this release reads format {FORMAT}. "
            "Upgrade onomast, or choose another folder."
        )
    if not is_sound:
        raise OnomastError(f"{index} is damaged. Run the study again into another folder.")
    return names
