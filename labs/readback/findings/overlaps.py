"""Grouping things by where they lie in the text."""

from collections.abc import Callable, Iterable
from typing import TypeVar

Item = TypeVar("Item")


def overlapping(
    items: Iterable[Item], run_of: Callable[[Item], range], within: int = 0
) -> list[list[Item]]:
    """Runs that overlap, touch, or are at most `within` tokens apart, in the text's order."""
    groups: list[list[Item]] = []
    reached = 0
    for item in sorted(items, key=lambda each: run_of(each).start):
        if not groups or run_of(item).start > reached + within:
            groups.append([])
        groups[-1].append(item)
        reached = max(reached, run_of(item).stop)
    return groups
