"""Groups of pages that link mostly among themselves, with their hubs and bridges."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from vaultkit.insight.louvain import Weights, louvain
from vaultkit.text.names import shorten
from vaultkit.wiki.snapshot import Snapshot

_SHOWN = 3


@dataclass(frozen=True)
class Community:
    """Pages are paths. `hubs` pairs a page with its links inside; `bridges`, with its links to other communities."""

    name: str
    pages: list[str]
    inside: int
    outside: int
    hubs: list[tuple[str, int]]
    bridges: list[tuple[str, int]]


def communities(snapshot: Snapshot, seed: int = 1) -> list[Community]:
    """Largest first. A page with no link is in none."""
    paths = [page.path for page in snapshot.pages()]
    numbers = {path: number for number, path in enumerate(paths)}
    neighbours: Weights = [{} for _ in paths]
    for number, path in enumerate(paths):
        for other in map(numbers.__getitem__, snapshot.linked_pages(path)):
            neighbours[number][other] = neighbours[other][number] = 1
    membership, members = louvain(neighbours, seed), defaultdict(list)
    for number, group in enumerate(membership):
        members[group].append(number)
    found = []
    for group, nodes in members.items():
        if len(nodes) > 1:
            inside = Counter({paths[n]: sum(membership[other] == group for other in neighbours[n]) for n in nodes})
            outside = +Counter({paths[n]: len(neighbours[n]) - inside[paths[n]] for n in nodes})
            # A page that the whole vault links to says little about this part of it.
            typical = sorted(inside, key=lambda path: -(inside[path] ** 2) / (inside[path] + outside[path]))
            titles = list(dict.fromkeys(shorten(snapshot.page(path).title, 40) for path in typical[:_SHOWN]))
            hubs, bridges = inside.most_common(_SHOWN), outside.most_common(_SHOWN)
            found.append(
                Community(" · ".join(titles[:2]), list(inside), inside.total() // 2, outside.total(), hubs, bridges)
            )
    return sorted(found, key=lambda each: (-len(each.pages), each.name))
