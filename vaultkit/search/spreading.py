"""Spreading activation: what a page is worth flows along its links, in both directions, damped at hubs."""

import math
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from vaultkit.wiki.snapshot import Snapshot

# Among more neighbours than this, being one says next to nothing, and finding them all is slow.
_HUB = 60
_PLAIN_DEGREE = 3


class Flow(NamedTuple):
    """Activation that reaches `page` from `origin`. `outward` says that the link is on `origin`."""

    page: str
    origin: str
    amount: float
    outward: bool


def spread(snapshot: Snapshot, active: Mapping[str, float], past_hubs: bool = False) -> Iterator[Flow]:
    """One hop from each active page. With `past_hubs`, to every neighbour, however many there are."""
    for origin, amount in active.items():
        linked = snapshot.linked_pages(origin)
        for page in linked if past_hubs else linked[:_HUB]:
            yield Flow(page, origin, amount * _damping(len(linked)) * _damping(snapshot.popularity(page)), True)
        if past_hubs or snapshot.popularity(origin) <= _HUB:
            linking = [page for page in snapshot.backlinks(origin) if snapshot.is_page(page)]
            for page in linking:
                yield Flow(
                    page, origin, amount * _damping(len(linking)) * _damping(len(snapshot.page(page).links)), False
                )


def _damping(degree: int) -> float:
    return math.sqrt(_PLAIN_DEGREE / max(degree, _PLAIN_DEGREE))
