"""The reference database: the pack's tables and the scoring SQL, built by dbt once and kept."""

import hashlib
import sys
import time
from contextlib import ExitStack
from pathlib import Path
from shutil import rmtree

import duckdb

from onomast.backends.seals import is_intact, seal
from onomast.core.errors import OnomastError
from onomast.core.files import whole_file
from onomast.core.project import DATABASE, PROJECT, cache_folder
from onomast.reference.manifest import BUILT_IN, PackName, read_manifest

KEEP_SECONDS = 30 * 24 * 3600


def reference_database(pack: PackName = "us") -> Path:
    """The DuckDB file for this pack and this release, built if need be. It holds no records."""
    read_manifest(pack)
    folder = cache_folder() / f"reference-{fingerprint(pack)}"
    if not is_intact(folder / DATABASE):
        _build(pack, folder)
    return folder / DATABASE


def fingerprint(pack: PackName) -> str:
    """Changes with the pack, and with the SQL that reads it."""
    digest = hashlib.sha256(f"{duckdb.__version__} {pack in BUILT_IN and pack}".encode())
    sources = [*PROJECT.glob("macros/**/*.sql"), *PROJECT.glob("models/reference/*.sql")]
    if pack in BUILT_IN:
        # The seeds are too large to read at every start.
        for seed in sorted(PROJECT.glob("seeds/us/*.csv")):
            digest.update(f"{seed.stat().st_size} {seed.stat().st_mtime_ns}".encode())
    else:
        sources += [Path(pack) / "pack.json", *Path(pack).glob("*.csv")]
    for path in sorted(sources, key=lambda path: path.name):
        digest.update(path.name.encode() + path.read_bytes())
    return digest.hexdigest()[:20]


def _build(pack: PackName, folder: Path) -> None:
    from onomast.backends.dbt_process import run_dbt
    from onomast.backends.dbt_runner import pack_var

    if pack not in BUILT_IN:
        from onomast.reference.store import load_pack

        load_pack(pack)
    if (folder / DATABASE).exists():
        print("The cached reference tables are damaged. Preparing them again.", file=sys.stderr)
    else:
        print("Preparing the reference tables. This happens once for each pack.", file=sys.stderr)
    with ExitStack() as stack:
        try:
            folder.mkdir(parents=True, exist_ok=True, mode=0o700)
            # Two first runs may build at once: each works apart, and either's result will do.
            draft = stack.enter_context(whole_file(folder / DATABASE))
        except OSError as error:
            raise OnomastError(
                f"The cache {folder.parent} cannot be written. Set ONOMAST_CACHE to one that can."
            ) from error
        variables = {"pack": pack_var(pack), "engine": True}
        run_dbt(["run", "--select", "path:models/reference"], variables, draft.parent)
        with duckdb.connect(draft) as con:
            con.execute("checkpoint")
        seal(draft, folder / DATABASE)
    for old in folder.parent.glob("reference-*"):
        if time.time() - old.stat().st_mtime > KEEP_SECONDS:
            rmtree(old, ignore_errors=True)
