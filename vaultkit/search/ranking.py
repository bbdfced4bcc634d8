"""One ranking for every vault. FTS5 proposes candidates; the scores are worked out here."""

from dataclasses import dataclass, field

from vaultkit.search.question import Term
from vaultkit.text import inline
from vaultkit.text.names import page_name
from vaultkit.text.records import Link
from vaultkit.wiki.cache import Cache, Statistics, Text
from vaultkit.wiki.digest import searchable
from vaultkit.wiki.snapshot import Snapshot

_CANDIDATES = 60
# An answer holds this share of the question's words, or this many of them.
_COVERAGE = 0.4
_ENOUGH_WORDS = 3.0
# A hit that scores less than this share of the best one is filler.
_FLOOR = 0.2


@dataclass(frozen=True)
class Weights:
    page: float = 1.0
    passage: float = 0.6
    names: float = 0.5
    named: float = 0.8
    index: float = 0.2
    source_text: float = 0.6
    synthesis: float = 0.5
    retired: float = 0.1


@dataclass
class Candidate:
    """A page in the running. Each passage is its score, its document and its place there."""

    path: str
    signals: dict[str, float] = field(default_factory=dict)
    matched: set[Term] = field(default_factory=set)
    passages: list[tuple[float, Text, int]] = field(default_factory=list)
    score: float = 0.0

    def offer(self, signal: str, value: float) -> None:
        if value > self.signals.get(signal, 0):
            self.signals[signal] = value


def rank(snapshot: Snapshot, cache: Cache, terms: list[Term], limit: int, weights: Weights) -> list[Candidate]:
    known = [term for term in terms if term.frequency]
    if not known:
        return []
    statistics: Statistics = cache.fact("statistics")
    forms = [form for term in known for form in term.forms]
    wanted = max(_CANDIDATES, 3 * limit)
    candidates: dict[str, Candidate] = {}
    for path, line in listed(snapshot, cache, forms, wanted // 3):
        if not cache.has(path):  # Without a cache on disk, only the index's picks were read.
            continue
        candidate = candidates.setdefault(path, Candidate(path))
        candidate.offer("index", weights.index * sum(term.rarity for term in known if term.count(line)))
        candidate.matched.update(term for term in known if term.count(line))
    texts = {text.id: text for text in cache.search(forms, wanted)}
    seen = {text.path for text in texts.values()}
    texts |= {text.id: text for path in candidates if path not in seen and (text := cache.text_of(path))}
    for text in texts.values():
        for path in _pages_of(snapshot, text.path):
            _score(candidates.setdefault(path, Candidate(path)), text, known, statistics, weights)
    needed = sum(term.need for term in terms)
    if not any(_answers(candidate, needed) for candidate in candidates.values()):
        return []
    for candidate in candidates.values():
        candidate.score = sum(candidate.signals.values())
    ranked = sorted(candidates.values(), key=_best_first)
    ranked = [candidate for candidate in ranked if candidate.score >= _FLOOR * ranked[0].score]
    for candidate in ranked:
        _weigh_standing(snapshot, candidate, needed, weights)
    return sorted(ranked, key=_best_first)


def picks(snapshot: Snapshot, cache: Cache, terms: list[Term], limit: int) -> list[str]:
    """The pages worth opening on the word of the index alone, best first. There may be more than `limit`."""
    known = [term for term in terms if term.frequency]
    forms = [form for term in known for form in term.forms]
    worth: dict[str, float] = {}
    for path, line in listed(snapshot, cache, forms, max(_CANDIDATES, 3 * limit)) if forms else ():
        worth[path] = max(worth.get(path, 0), sum(term.rarity for term in known if term.count(line)))
    least = _FLOOR * max(worth.values(), default=0)
    return sorted((path for path in worth if worth[path] >= least), key=lambda path: -worth[path])


def listed(snapshot: Snapshot, cache: Cache, forms: list[str], limit: int) -> list[tuple[str, str]]:
    """The pages whose index lines match best, each with the terms that describe it.

    A line describes the first page that it links to. Any other link on it has only its own words.
    """
    found = []
    for index, line, terms in cache.search_lines(forms, limit):
        links = (each for each in inline.scan(line) if isinstance(each, Link))
        pages = [(path, link) for link in links if (path := snapshot.target(link, index)) and snapshot.is_page(path)]
        found += [(path, terms) for path, _ in pages[:1]]
        for path, link in pages[1:]:
            words = f"{page_name(path).rpartition('/')[2]} {link.label}"
            own = f" {searchable(words, cache.language(index))} "
            if any(f" {form} " in own for form in forms):
                found.append((path, own))
    return found


def _best_first(candidate: Candidate) -> tuple[float, str]:
    return -candidate.score, candidate.path


def _pages_of(snapshot: Snapshot, path: str) -> list[str]:
    """A page stands for itself; a source's text, for its source page."""
    if not path.startswith("raw/"):
        return [path] if path in snapshot.paths else []
    if f"{path}.txt" in snapshot.paths:
        return []
    return [
        p
        for p in snapshot.lookup(f"raw:{path}") or snapshot.lookup(f"raw:{path.removesuffix('.txt')}")
        if snapshot.is_page(p)
    ]


def _bm25(counts: list[tuple[Term, int]], relative_size: float, damping: float) -> float:
    norm = 1.2 * (1 - damping + damping * relative_size)
    return sum(term.rarity * count * 2.2 / (count + norm) for term, count in counts)


def _score(candidate: Candidate, text: Text, terms: list[Term], statistics: Statistics, weights: Weights) -> None:
    share = 1.0 if text.path == candidate.path else weights.source_text
    counts = [(term, count) for term in terms if (count := term.count(text.body))]
    candidate.matched.update(term for term, _ in counts)
    candidate.offer("page", share * weights.page * _bm25(counts, len(text.body) / (statistics.mean_size or 1), 0.75))
    for place, passage in enumerate(text.body.split("\n")):
        if within := [(term, count) for term, _ in counts if (count := term.count(passage))]:
            score = share * _bm25(within, len(passage) / 200, 0.2)
            candidate.passages.append((score, text, place))
            candidate.offer("passage", weights.passage * score)
    for name in text.names.split("\n"):
        if within_name := [term for term in terms if term.count(name)]:
            candidate.matched.update(within_name)
            worth = sum(term.rarity for term in within_name)
            candidate.offer("names", weights.names * worth)
            if len(within_name) >= len(set(name.split())):
                candidate.offer("named", weights.named * worth)


def _answers(candidate: Candidate, needed: float) -> bool:
    held = sum(term.need for term in candidate.matched)
    return held >= min(_COVERAGE * needed, _ENOUGH_WORDS) or "named" in candidate.signals


def _weigh_standing(snapshot: Snapshot, candidate: Candidate, needed: float, weights: Weights) -> None:
    page = snapshot.page(candidate.path)
    if page.status == "retired":
        candidate.signals["retired"] = (weights.retired - 1) * candidate.score
    elif snapshot.layout.kind(page) == "synthesis" and sum(term.need for term in candidate.matched) >= 0.8 * needed:
        candidate.signals["synthesis"] = weights.synthesis * candidate.score
    candidate.score = sum(candidate.signals.values())
