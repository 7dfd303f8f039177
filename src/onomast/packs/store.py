"""Writes a pack's folder."""

import json
from pathlib import Path

from onomast.core.errors import OnomastError
from onomast.core.files import whole_file
from onomast.reference.store import TEXT_COLUMNS, Pack, check_pack, in_order


def save_pack(pack: Pack, folder: Path) -> None:
    """Write a pack folder, whole or not at all. Only a pack or an empty folder is replaced."""
    check_pack(pack)
    folder = folder.resolve()
    ours = {"pack.json", *(f"{table}.csv" for table in TEXT_COLUMNS)}
    present = {path.name for path in folder.iterdir()} if folder.exists() else set()
    if present and (present - ours or "pack.json" not in present):
        raise OnomastError(f"{folder} holds files that are not a pack's. Choose another folder.")
    folder.parent.mkdir(parents=True, exist_ok=True)
    with whole_file(folder) as draft:
        draft.mkdir()
        manifest = json.dumps(pack.manifest, ensure_ascii=False, indent=2)
        (draft / "pack.json").write_text(manifest + "\n", encoding="utf-8")
        for table in pack.tables:
            in_order(pack, table).to_csv(draft / f"{table}.csv", index=False)
