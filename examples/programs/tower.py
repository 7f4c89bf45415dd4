"""A tower in the middle of the table, in the higher vocabulary."""

stack(ordered("reachable blocks", "leftmost"), at("middle"))
