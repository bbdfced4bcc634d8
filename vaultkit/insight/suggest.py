"""Links that are probably missing: from unlinked mentions, shared neighbours and pages that change together."""

import itertools
import math
from collections import Counter, defaultdict
from dataclasses import dataclass

from vaultkit.insight import mentions
from vaultkit.insight.changes import changes
from vaultkit.text.names import counted, page_name
from vaultkit.wiki.worktree import WorkTree

Pair = tuple[str, str]
# Pairs are proposed by way of the least linked neighbours first, and only this many, so the work never grows
# with the square of a hub.
_PAIRS = 40_000
_MENTION = 6.0


@dataclass(frozen=True)
class Suggestion:
    page: str
    target: str
    score: float
    reason: str


class Suggester:
    def __init__(self, tree: WorkTree) -> None:
        self.tree = tree
        self.links = {page.path: set(tree.linked_pages(page.path)) for page in tree.pages()}
        self.near = {path: set(linked) for path, linked in self.links.items()}
        for path, linked in self.links.items():
            for other in linked:
                self.near[other].add(path)
        # Adamic and Adar's weight: a neighbour says more the fewer neighbours it has.
        self.worth = {path: 1 / math.log(len(near) + 1.5) for path, near in self.near.items()}
        self.named = self._mentions()
        self.together: dict[Pair, float] = defaultdict(float)
        self.times: Counter[Pair] = Counter()
        for change in changes(tree):
            for pair in itertools.permutations(change.pages, 2):
                self.together[pair] += 1 / (len(change.pages) - 1)
                self.times[pair] += 1

    def suggest(self, origin: str | None, limit: int) -> list[Suggestion]:
        pairs = {pair for pair in (*self.named, *self.together) if origin in (None, pair[0])} | self._sharing(origin)
        scores = {pair: self._score(pair) for pair in pairs if pair[1] not in self.links[pair[0]]}
        found: dict[frozenset[str], Suggestion] = {}
        for pair in sorted(scores, key=lambda pair: (-scores[pair], pair))[: 5 * limit]:
            if frozenset(pair) not in found and (suggestion := self._explained(pair, scores[pair])):
                found[frozenset(pair)] = suggestion
        return sorted(found.values(), key=lambda each: -each.score)[:limit]

    def _mentions(self) -> dict[Pair, float]:
        """A mention is worth more the fewer pages use the name, and the more of those link it."""
        languages, named = self.tree.cache.fact("statistics").languages, dict[Pair, float]()
        for path in self.links:
            for name in mentions.names_of(self.tree.page(path)):
                users = [
                    user for user in mentions.using(self.tree, name, languages) if user != path and user in self.links
                ]
                if len(users) >= mentions.COMMON:
                    continue
                unlinked = [user for user in users if path not in self.links[user]]
                share = (len(users) - len(unlinked) + 0.5) / (len(users) + 1)
                for user in unlinked:
                    named[user, path] = max(named.get((user, path), 0), _MENTION * math.sqrt(share))
        return named

    def _sharing(self, origin: str | None) -> set[Pair]:
        if origin:
            return {(origin, other) for between in self.near[origin] for other in self.near[between] if other != origin}
        middles = sorted(self.near.values(), key=len)
        pairs = (pair for near in middles for pair in itertools.permutations(sorted(near), 2))
        return set(itertools.islice(pairs, _PAIRS))

    def _score(self, pair: Pair) -> float:
        shared = sum(map(self.worth.__getitem__, self.near[pair[0]] & self.near[pair[1]]))
        return self.named.get(pair, 0) + 1.5 * math.log1p(shared) + math.log1p(self.together.get(pair, 0))

    def _explained(self, pair: Pair, score: float) -> Suggestion | None:
        """Only now is the page read, to see that it really has the name."""
        origin, target = pair
        if self.tree.page(target).status in ("retired", "superseded"):
            return None
        reasons = []
        if pair in self.named:
            if place := mentions.mention(self.tree, origin, mentions.names_of(self.tree.page(target))):
                reasons.append(f'line {place[0]} names it: "{place[1]}"')
            else:
                score -= self.named[pair]
        if shared := sorted(self.near[origin] & self.near[target], key=lambda path: (-self.worth[path], path)):
            reasons.append(f"they share {counted(len(shared), 'neighbour')}, such as {page_name(shared[0])}")
        if self.times[pair]:
            reasons.append(f"they changed together in {counted(self.times[pair], 'operation')}")
        if not reasons:
            return None
        return Suggestion(page_name(origin), page_name(target), round(score, 2), "; ".join(reasons))
