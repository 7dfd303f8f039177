"""Packs: the groups, name counts and place counts of one population."""
