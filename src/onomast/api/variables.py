"""From a study's settings to dbt's vars."""

from collections.abc import Callable
from os import PathLike
from pathlib import Path
from typing import Any

from onomast.backends.dbt_runner import pack_var
from onomast.core.errors import OnomastError
from onomast.core.settings import BIRDIE_BASES, TYPES, Settings, header_of, specs
from onomast.reference.manifest import output_groups, read_manifest


def study_vars(given: Settings, scratch: Path) -> tuple[Settings, dict[str, Any]]:
    """The settings once their side files are read, and the vars for the user's own headers.

    A bad side file thus stops the run at once. dbt is given files, not objects.
    """
    settings, files = given, dict[str, Any]()
    if given.model is not None or given.rake_to is not None or given.features:
        from onomast.learning.corrections import open_corrections
        from onomast.learning.features import check_count
        from onomast.tables.reading import read_frame

        settings = open_corrections(given)
        check_count(settings.features)
    manifest = read_manifest(settings.pack)
    if settings.model:
        files["model"] = _as_file(given.model, scratch / "model.json", settings.model.save)
    if settings.rake_to:
        files["rake_place"] = settings.rake_to.by
        files["rake_to"] = _as_file(
            given.rake_to,
            scratch / "totals.parquet",
            lambda p: read_frame(given.rake_to).to_parquet(p),
        )
    if settings.benchmarks:
        from onomast.reference.distributions import read_benchmarks

        files["benchmarks"] = read_benchmarks(settings.benchmarks, manifest)
    if settings.display_groups:
        from onomast.publish.report.display import read_display_groups

        groups = output_groups(manifest)
        files["display_groups"] = read_display_groups(settings.display_groups, groups)
    variables = {name: getattr(settings, name) for name in specs("dbt")} | settings.roles | files
    variables |= {"pack": pack_var(settings.pack), "headers": settings.roles, "ignore": []}
    variables["method"] = BIRDIE_BASES.get(settings.method or "", settings.method)
    return settings, {name: value for name, value in variables.items() if value is not None}


def other_columns(settings: Settings) -> dict[str, str]:
    """Header -> the option that names it, for the columns that play no role."""
    groups = output_groups(read_manifest(settings.pack))
    headers = {
        "--feature": map(header_of, settings.features),
        "--rake-to": [settings.rake_to and settings.rake_to.by],
        "--by": settings.by,
        "--control": map(header_of, settings.controls),
        "--outcome": map(header_of, settings.outcomes),
        "--compare": [f"{prefix}{g}" for prefix in settings.compare for g in groups],
    }
    wanted = {header: option for option, given in headers.items() for header in given if header}
    if len({header.lower() for header in wanted}) < len(wanted):
        raise OnomastError("Two options name columns that differ only in case. Spell them alike.")
    return wanted


def missing_column(option: str, header: str, where: str) -> OnomastError:
    column, _, kind = header.rpartition(":")
    if column and option in ("--outcome", "--control", "--feature"):
        return OnomastError(
            f'{option} gives "{column}" the type "{kind}". The types are {", ".join(TYPES)}.'
        )
    every = " It needs one for each group." * (option == "--compare")
    return OnomastError(
        f'{option} names the column "{header}", which {where}.{every} Check its spelling, and '
        "that there is a header row."
    )


def _as_file(source: Any, spare: Path, save: Callable[[Path], None]) -> str:
    if isinstance(source, str | PathLike):
        return str(Path(source).resolve())
    save(spare)
    return str(spare)
