"""`onomast pack`."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from onomast.cli.options import add_settings, keywords
from onomast.core.errors import OnomastError
from onomast.reference.manifest import BUILT_IN, slugify

if TYPE_CHECKING:
    from onomast.reference.store import Pack

ANY_PACK = "us, us4, nz or a pack's folder"
SOURCES = {
    "b03002": "races of Hispanic people by ZIP, for --split",
    "acs": "that, and residents of all ages in a newer year",
    "blocks": "adults by 2020 census block",
    "surnames-2010": "the surname list of older BISG studies",
    "middle-names": "voters' middle names, from --file",
    "stats-nz": "New Zealand's 12 groups by SA2",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True, metavar="ACTION")
    for name, summary, add_own in (
        ("build", "make a pack from your own tables of counts or shares", _build_arguments),
        ("fetch", "load an official file into a pack", _fetch_arguments),
        ("learn", "make name tables from labels, or from a roll's places", _learn_arguments),
        ("collapse", "average a scored roll by surname", _collapse_arguments),
    ):
        action = actions.add_parser(name, help=summary, description=summary)
        add_own(action)
        action.add_argument(
            "-o", "--out", type=Path, required=True, metavar="DIR", help="the new pack's folder"
        )
        action.add_argument("--title", help="what reports call the pack")
    actions.add_parser("show", help="describe a pack").add_argument(
        "pack", nargs="?", default="us", help=ANY_PACK
    )
    seeds = actions.add_parser("seeds", help="write a pack as dbt seeds, for a warehouse")
    seeds.add_argument("pack", help="a pack's folder")
    seeds.add_argument(
        "-o", "--out", type=Path, required=True, metavar="DIR", help="in your project's seeds"
    )
    seeds.add_argument("--name", help="for the var onomast_pack; the folder's name by default")


def _build_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    for table in "last-names", "first-names", "middle-names", "places":
        add(f"--{table}", type=Path, metavar="FILE", help="with a column for each group")
    add(
        "--level",
        action="append",
        default=[],
        metavar="COL",
        help="a column of --places that holds places",
    )
    add("--pack", help=f"take the groups, and any table not given, from {ANY_PACK}")
    add("--publisher", help="of the tables, for the pack's sources")
    add("--licence", help="of the tables, for the pack's sources")
    add_settings(parser, "build")


def _fetch_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "source",
        choices=SOURCES,
        metavar="SOURCE",
        help="; ".join(f"{s}: {t}" for s, t in SOURCES.items()),
    )
    add("--pack", help="the pack to add to: --out if that is one, or else us or nz")
    add(
        "--file",
        type=Path,
        action="append",
        default=[],
        help="read your copy, and download nothing",
    )
    add("--state", action="append", default=[], help="whose blocks to fetch, as in RI")
    add("--year", type=int, help="the last year of the ACS, or the year of the New Zealand census")
    add("--api", action="store_true", help="use the Census API, with the key in CENSUS_API_KEY")
    add("--mirror", metavar="URL", help="a server that stands in for the publisher's")


def _roll_arguments(parser: argparse.ArgumentParser, door: str) -> None:
    parser.add_argument("input", type=Path, help="a table with a row for each person")
    parser.add_argument(
        "--min-count",
        type=int,
        default=11,
        metavar="N",
        help="leave out names that fewer people hold (11)",
    )
    add_settings(parser, door)


def _learn_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--known-names",
        type=Path,
        metavar="FILE",
        help="surnames to start from: columns name and group",
    )
    add(
        "--group",
        action="append",
        default=[],
        metavar="NAME",
        help="a group of a new pack, in place of --pack",
    )
    _roll_arguments(parser, "learn")


def _collapse_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--region", help="keep one of the pack's places, or records with COL=VALUE")
    _roll_arguments(parser, "collapse")


def main(args: argparse.Namespace) -> int:
    from onomast.packs.describing import describe_pack
    from onomast.packs.editing import open_pack
    from onomast.packs.store import save_pack
    from onomast.reference.store import load_pack, write_seeds

    if args.action == "show":
        print(describe_pack(open_pack(args.pack)))
    elif args.action == "seeds":
        name = slugify(args.name or Path(args.pack).resolve().name)
        if name in ("", *BUILT_IN):
            raise OnomastError("The seeds need a name that no built-in pack has. Give --name.")
        write_seeds(load_pack(args.pack), args.out, name)
        print(f"Wrote seeds to {args.out}. Set the var `onomast_pack: {name}`, and run `dbt seed`.")
    else:
        _check_out(args)
        pack = _make(args)
        if args.title:
            pack.manifest["title"] = args.title
        _check_nothing_lost(pack, args.out)
        save_pack(pack, args.out)
        print(f"{describe_pack(pack)}\n\nWrote {args.out}. Use it with --pack {args.out}.")
    return 0


def _check_out(args: argparse.Namespace) -> None:
    """Refuse, before any work, to write over what the command reads."""
    out = args.out.resolve()
    given = [
        x
        for name, value in vars(args).items()
        if name != "out"
        for x in (value if isinstance(value, list) else [value])
    ]
    if any(isinstance(path, Path) and out in path.resolve().parents for path in given):
        raise OnomastError(
            f"{args.out} holds an input, which the pack would replace. Choose another --out."
        )
    if args.action == "collapse" and Path(args.pack or "us").resolve() == out:
        raise OnomastError(
            "A collapsed pack has only surnames, and must not replace --pack. Choose another --out."
        )
    if str(args.out) in (*BUILT_IN, "nz"):
        raise OnomastError(f"--pack {args.out} would mean the built-in pack. Choose another --out.")


def _check_nothing_lost(pack: "Pack", out: Path) -> None:
    """A pack may be made again in its folder, but not give way to one with other tables."""
    tables = {path.stem for path in out.glob("*.csv")} if (out / "pack.json").exists() else set()
    if lost := sorted(tables - {*pack.tables, "spelling", "place_aliases"}):
        raise OnomastError(
            f"{out} is a pack with {' and '.join(lost)}, which the new one lacks. Keep them with "
            f"--pack {out}, or choose another --out."
        )


def _make(args: argparse.Namespace) -> "Pack":
    if args.action == "fetch":
        from onomast.packs.fetching import fetch_pack

        # A second fetch into a folder adds to the first.
        base = args.pack or (args.out if (args.out / "pack.json").exists() else None)
        return fetch_pack(
            args.source,
            base,
            files=args.file,
            year=args.year,
            states=args.state,
            use_api=args.api,
            mirror=args.mirror,
        )
    options = keywords(args, args.action)
    if args.action == "build":
        from onomast.packs.building import build_pack

        tables = {
            name: getattr(args, name)
            for name in ("last_names", "first_names", "middle_names", "places")
        }
        credit = {name: text for name in ("publisher", "licence") if (text := getattr(args, name))}
        return build_pack(args.pack, **tables, **options, levels=args.level, credit=credit)
    options |= {"min_count": args.min_count}
    if args.action == "learn":
        from onomast.packs.learning import learn_pack

        return learn_pack(args.input, **options, groups=args.group, known_names=args.known_names)
    from onomast.packs.collapsing import collapse_pack

    return collapse_pack(args.input, **options, region=args.region)
