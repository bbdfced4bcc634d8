"""What would happen if some pages were gone: the answer is read off a snapshot in which they are."""

from collections import deque
from dataclasses import dataclass

from vaultkit.lint import orphan
from vaultkit.lint.finding import Scope
from vaultkit.text import claims, inline
from vaultkit.text.names import page_name
from vaultkit.wiki.snapshot import Overlay, Snapshot


@dataclass(frozen=True)
class Effect:
    page: str
    line: int | None
    reason: str


@dataclass(frozen=True)
class Impact:
    """Claims that lose their only evidence, links that break, and pages that nothing would link to or reach."""

    pages: list[str]
    unsupported: list[Effect]
    broken: list[Effect]
    orphaned: list[Effect]
    cut_off: list[Effect]


def impact(snapshot: Snapshot, gone: list[str]) -> Impact:
    after = Overlay(snapshot, dict.fromkeys(gone))
    inbound = [(origin, link) for path in gone for origin, link in snapshot.links_to(path) if origin not in gone]
    linking = sorted({origin for origin, _ in inbound if snapshot.is_page(origin)})
    linked = sorted({page for path in gone for page in snapshot.linked_pages(path)} - set(gone))
    broken = [
        Effect(page_name(origin), link.line, f"its link to `{link.target}` would lead nowhere")
        for origin, link in inbound
        if link.style != "plain" and not after.target(link, origin)
    ]
    unlinked = [after.page(page) for page in linked if not any(origin != page for origin, _ in after.links_to(page))]
    orphaned = [Effect(each.page, None, "only these pages link to it") for each in orphan.check(Scope(after, unlinked))]
    unsupported = [effect for origin in linking for effect in _unsupported(snapshot, origin, set(gone))]
    return Impact(list(map(page_name, gone)), unsupported, broken, orphaned, _cut_off(after, {*linking, *linked}))


def _unsupported(snapshot: Snapshot, origin: str, gone: set[str]) -> list[Effect]:
    if not any(snapshot.layout.is_source(snapshot.page(path)) for path in gone):
        return []
    text, effects = snapshot.text(origin), []
    for item in snapshot.page(origin).items:
        written = text[item.start : item.end]
        claim = claims.parse(written)
        in_marks = [
            (mark.words, claims.mark_citations(written[mark.start : mark.end]))
            for mark in claim.marks
            if mark.kind != claims.SUPERSEDED
        ]
        listed = item.headings[-1:] != ("related",)
        for words, citations in [(claim.words, claim.citations), *in_marks]:
            sources = {
                snapshot.target(inline.wikilink(each.link), origin) if each.link else origin for each in citations
            }
            if listed and words and sources and sources <= gone:
                effects.append(Effect(page_name(origin), item.line, f'"{words}" has no other source'))
    return effects


def _cut_off(after: Snapshot, neighbours: set[str]) -> list[Effect]:
    """Of the pieces into which the neighbours fall, all but the largest."""
    edges: dict[str, set[str]] = {page.path: set() for page in after.pages()}
    for path, own in edges.items():
        for other in after.linked_pages(path):
            own.add(other)
            edges[other].add(path)
    pieces, seen = [], set()
    for start in sorted(neighbours):
        if start in seen:
            continue
        piece, queue = [], deque([start])
        seen.add(start)
        while queue:
            piece.append(page := queue.popleft())
            queue.extend(edges[page] - seen)
            seen |= edges[page]
        pieces.append(piece)
    pieces.sort(key=len, reverse=True)
    reason = "no path would lead from it to the rest"
    return [Effect(page_name(page), None, reason) for page in sorted(page for piece in pieces[1:] for page in piece)]
