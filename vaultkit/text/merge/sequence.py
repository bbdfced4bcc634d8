"""Merge three lists of units: work out which is which, combine each, and keep the order."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import NamedTuple

from vaultkit.text import claims, inline
from vaultkit.text.lines import with_newline
from vaultkit.text.records import Link

CALLOUT = "> [!conflict]"
_PAIRS_TRIED = 10_000


class Unit(NamedTuple):
    """A piece that merges as one. `lead` is the blank lines before it; `after`, the key it came after."""

    kind: str
    key: str
    text: str
    lead: str = ""
    children: tuple["Unit", ...] = ()
    after: str = ""

    @property
    def content(self) -> str:
        own = with_newline(self.text, "\n").rstrip()
        return "\n".join([own, *(child.content for child in self.children)]) if self.children else own


class Conflict(NamedTuple):
    """Two versions of one piece of text. An empty one was deleted."""

    ours: str
    theirs: str


Combine = Callable[["Merger", Unit | None, Unit | None, Unit | None], list[Unit]]


@dataclass
class Merger:
    combine: Combine
    newline: str
    keep_both: bool
    conflicts: list[Conflict] = field(default_factory=list)

    def merge(self, base: list[Unit], ours: list[Unit], theirs: list[Unit]) -> list[Unit]:
        in_base = _by_key(base)
        in_ours, in_theirs = _aligned(in_base, ours), _aligned(in_base, theirs)
        merged = []
        for name in _order(list(in_base), list(in_ours), list(in_theirs)):
            merged += self._one(in_base.get(name), in_ours.get(name), in_theirs.get(name))
        return merged

    def conflict(self, ours: Unit | None, theirs: Unit | None) -> list[Unit]:
        conflict = Conflict(ours.content if ours else "", theirs.content if theirs else "")
        self.conflicts.append(conflict)
        if not self.keep_both:
            return [ours] if ours else []
        both = Unit("quote", "", with_newline(callout(conflict), self.newline), self.newline)
        return [both]

    def _one(self, base: Unit | None, ours: Unit | None, theirs: Unit | None) -> list[Unit]:
        was, mine, other = (unit and unit.content for unit in (base, ours, theirs))
        if other in (was, mine):
            return [ours] if ours else []
        if mine == was:
            return [theirs] if theirs else []
        return self.combine(self, base, ours, theirs)


def callout(conflict: Conflict, literal: bool = False) -> str:
    lines = [f"{CALLOUT} Two machines changed this text. Keep what is right and delete this callout."]
    for label, version in (("One has:", conflict.ours), ("The other has:", conflict.theirs)):
        shown = [inline.as_literal(line) if literal else line for line in version.split("\n")]
        lines += [
            ">",
            f"> {label}",
            ">",
            *(f"> {line}".rstrip() for line in (shown if version else ["(deleted)"])),
        ]
    return "\n".join(lines) + "\n"


def join(units: list[Unit], newline: str) -> str:
    pieces: list[str] = []
    previous: Unit | None = None
    for unit in (each for top in units for each in (top, *top.children)):
        if not unit.text:
            continue
        if previous and not previous.text.endswith(("\n", "\r")):
            pieces.append(newline)
        # Without a blank line, new neighbours could run together into one block.
        strangers = previous is not None and unit.after != previous.key and not unit.lead
        apart = strangers and previous is not None and _needs_gap(previous.kind, unit.kind)
        pieces += [newline if apart else unit.lead, unit.text]
        previous = unit
    return "".join(pieces)


def _needs_gap(first: str, second: str) -> bool:
    if second in ("section", "entry"):
        return True
    return first != "section" and second in ("paragraph", "quote", "code")


def _by_key(units: list[Unit]) -> dict[Hashable, Unit]:
    seen: Counter[str] = Counter()
    named: dict[Hashable, Unit] = {}
    for unit in units:
        named[unit.key, seen[unit.key]] = unit
        seen[unit.key] += 1
    return named


def _aligned(base: dict[Hashable, Unit], side: list[Unit]) -> dict[Hashable, Unit]:
    """One side's units, each under the name of the base unit that it is, or is a rewrite of."""
    named = _by_key(side)
    renamed: dict[Hashable, Hashable] = {}
    added = _gaps(named, base)
    for gap, gone in _gaps(base, named).items():
        new = added.get(gap, [])
        if len(gone) * len(new) > _PAIRS_TRIED:
            continue
        same_place = len(gone) == len(new)
        scores = [
            (_likeness(base[old], named[name], same_place and i == j), -i, -j)
            for i, old in enumerate(gone)
            for j, name in enumerate(new)
        ]
        for score, i, j in sorted(scores, reverse=True):
            if score and new[-j] not in renamed and gone[-i] not in renamed.values():
                renamed[new[-j]] = gone[-i]
    return {renamed.get(name, name): unit for name, unit in named.items()}


def _gaps(units: dict[Hashable, Unit], other: dict[Hashable, Unit]) -> dict[Hashable, list[Hashable]]:
    """The units that `other` lacks, grouped by the shared unit before them."""
    gaps: dict[Hashable, list[Hashable]] = defaultdict(list)
    last: Hashable = None
    for name, unit in units.items():
        if unit.kind == "item" and name not in other:
            gaps["items"].append(name)  # A claim is known by its citation, wherever it stands.
        elif name in other:
            last = name
        elif unit.kind in ("section", "paragraph", "quote", "code"):
            gaps[last].append(name)
    return gaps


def _likeness(old: Unit, new: Unit, same_place: bool) -> float:
    from rapidfuzz import fuzz

    if old.kind != new.kind:
        return 0
    if old.kind == "section":
        return len({child.key for child in old.children} & {child.key for child in new.children})
    if old.kind != "item":
        alike = fuzz.ratio(old.content[:2000], new.content[:2000])
        return alike + 1 if alike >= 50 or same_place else 0
    was, now = claims.parse(old.text), claims.parse(new.text)
    alike = fuzz.ratio(was.words, now.words)
    shared = set(was.citations) & set(now.citations)
    if any(citation.anchor for citation in shared):
        return 100 + alike
    # Claims that look alike but cite or link other pages are other claims.
    related = shared or not (was.citations or now.citations)
    return alike if related and alike >= 60 and _targets(was.words) <= _targets(now.words) else 0


def _targets(text: str) -> set[str]:
    return {found.target for found in inline.scan(text) if isinstance(found, Link)}


def _order(base: list[Hashable], ours: list[Hashable], theirs: list[Hashable]) -> list[Hashable]:
    """Our order, unless only they reordered. The other side's additions follow what they followed."""
    known, common = set(base), set(base) & set(ours) & set(theirs)
    was, mine, other = ([name for name in names if name in common] for names in (base, ours, theirs))
    first, second = (theirs, ours) if mine == was != other else (ours, theirs)
    placed = set(first)
    following: dict[Hashable, list[Hashable]] = defaultdict(list)
    last: Hashable = None
    for name in second:
        if name in placed:
            last = name
        else:
            following[last].append(name)
    order: list[Hashable] = []
    waiting, shared = following[None], set(second)
    for name in first:
        # What was there before goes back to its place; what is new goes after our own additions.
        if name in known or name in shared or any(each in known for each in waiting):
            order, waiting = order + waiting if waiting else order, []
        order.append(name)
        waiting = waiting + following[name]
    return order + waiting
