"""Small packs, since a warehouse takes long over the tables of a whole country."""

import numpy as np
import pandas as pd

from onomast.reference.store import Pack, load_pack


def isles(slugs):
    """Each group has a surname, <slug>son, nine tenths its own. SQL must escape its name."""
    groups = [{"name": f"{slug}'s \\ folk", "slug": slug, "labels": []} for slug in slugs]
    manifest = {"format": 1, "name": "isles", "title": "Isles", "groups": groups, "levels": []}
    counts = np.where(np.eye(len(slugs)), 900 * (len(slugs) - 1), 100)
    names = pd.DataFrame(counts, columns=slugs).assign(name=[f"{slug}son" for slug in slugs])
    return Pack(manifest, {"last_names": names})


def us_cut(records):
    """The US pack with only the places of the records, and a part of its names and spellings."""
    pack = load_pack("us")
    tables, zips = pack.tables, records["home_zip"].str[:5]
    places, aliases = tables["places"], tables["place_aliases"]
    is_wide = places["level"].isin(["state", "county"])
    tables["places"] = places[is_wide | places["code"].isin([*zips, "36047030100", "36047000301"])]
    tables["place_aliases"] = aliases[aliases["to_code"].isin(tables["places"]["code"])]
    tables["spelling"] = tables["spelling"].iloc[::7]
    for table, column in {"last_names": "surname", "first_names": "given_name"}.items():
        names = tables[table]
        is_common = names["white"] >= names["white"].nlargest(2_000).min()
        tables[table] = names[is_common | names["name"].isin(records[column].str.upper())]
    return pack
