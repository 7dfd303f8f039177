"""A tiny pack, with text that SQL must escape."""

import numpy as np
import pandas as pd

from onomast.reference.store import Pack


def isles(slugs):
    """Each group has a surname, <slug>son, that is nine tenths its own."""
    groups = [{"name": f"{slug}'s \\ folk", "slug": slug, "labels": []} for slug in slugs]
    manifest = {"format": 1, "name": "isles", "title": "Isles", "groups": groups, "levels": []}
    counts = np.where(np.eye(len(slugs)), 900 * (len(slugs) - 1), 100)
    names = pd.DataFrame(counts, columns=slugs).assign(name=[f"{slug}son" for slug in slugs])
    return Pack(manifest, {"last_names": names})
