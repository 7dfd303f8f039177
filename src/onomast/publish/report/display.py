"""Groups merged for display. The tables keep every group."""

from collections.abc import Mapping, Sequence

import pandas as pd

from onomast.core.errors import OnomastError

Merges = Mapping[str, Sequence[str]]


def read_display_groups(given: Merges | Sequence[str], slugs: Sequence[str]) -> Merges:
    """Shown name -> its groups, from such a mapping or from texts like "Other=melaa,other"."""
    if not isinstance(given, Mapping):
        texts = [given] if isinstance(given, str) else given
        pairs = [text.rpartition("=") for text in texts]
        given = {name: parts.split(",") for name, _, parts in pairs}
    merges = {name.strip(): [part.strip() for part in parts] for name, parts in given.items()}
    parts = [part for members in merges.values() for part in members]
    if "" in merges or not all(merges.values()) or not set(parts) <= set(slugs):
        raise OnomastError(
            f"Give a display group as a name and its groups: --display Rest={','.join(slugs[-2:])}"
            f". The pack's groups are {', '.join(slugs)}."
        )
    if twice := sorted({part for part in parts if parts.count(part) > 1}):
        raise OnomastError(f"{', '.join(twice)} is in two display groups. Put it in one.")
    return merges


def merge_shares(shares: pd.DataFrame, merges: Merges) -> pd.DataFrame:
    """Published shares, added up under each row's `label`, or the name of its merged group.

    Merged groups come last. The interval is the sum of the parts' ends, so it errs wide.
    """
    merged_into = {part: name for name, parts in merges.items() for part in parts}
    shown = map(merged_into.get, shares["group_name"], shares["label"])
    shares = shares.assign(label=list(shown))  # type: ignore[arg-type]
    shares = shares.sort_values("group_name", key=lambda g: g.isin(merged_into), kind="stable")
    keys = ["dataset", "estimator", "rule", "benchmark", "is_recommended"]
    parts = shares.groupby([*keys, "label"], dropna=False, sort=False)
    merged = parts[["share", "low", "high", "benchmark_share"]].sum(skipna=False)
    merged["is_suppressed"] = parts["is_suppressed"].any()
    merged["groups"] = parts["group_name"].agg(tuple)
    # If one merged group holds every hidden part, subtraction gives it, so it may as well be shown.
    whole = merged.groupby(level=keys, dropna=False, sort=False)
    is_rest = merged["is_suppressed"] & (merged["groups"].map(len) > 1)
    is_rest &= whole["is_suppressed"].transform("sum") == 1
    is_rest &= whole["share"].transform("count") > 0
    merged["share"] = merged["share"].mask(is_rest, 1 - whole["share"].transform("sum"))
    merged["is_suppressed"] &= ~is_rest
    merged["high"] = merged["high"].clip(upper=1)
    base = merged["benchmark_share"].where(merged["benchmark_share"] > 0)
    merged[["ratio", "ratio_low", "ratio_high"]] = merged[["share", "low", "high"]].div(
        base, axis=0
    )
    return merged.reset_index()
