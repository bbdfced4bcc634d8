"""Merge another machine's commit with ours, file by file, on a plan."""

import itertools
import posixpath
import re
from collections import defaultdict
from dataclasses import dataclass, field

from vaultkit.change.plan import Plan
from vaultkit.change.relinking import Relinker
from vaultkit.change.skeleton import adds_nothing, skeleton
from vaultkit.errors import Problem
from vaultkit.store import files
from vaultkit.store.git import Repository
from vaultkit.text.merge import merge
from vaultkit.text.names import fold, last_name, page_name
from vaultkit.wiki import trail
from vaultkit.wiki.parse import parse

_SYMLINK, _SUBMODULE = "120000", "160000"


@dataclass
class _Side:
    """One commit's files: their blobs, and where those that do not stay in place end up."""

    blobs: dict[str, str]
    moves: dict[str, str] = field(default_factory=dict)
    relinker: Relinker | None = None

    def end(self, path: str) -> str:
        return self.moves.get(path, path)


# One file's path in the base, ours and theirs; None where that side has none.
_Lineage = tuple[str | None, str | None, str | None]


def take_theirs(plan: Plan, repository: Repository, commit: str) -> None:
    """Plan a fast-forward."""
    ours, theirs = _blobs(plan, repository, "HEAD"), _blobs(plan, repository, commit)
    changed = [path for path in sorted({*ours, *theirs}) if ours.get(path) != theirs.get(path)]
    for path, data in repository.files_at(commit, changed).items():
        plan.put(path, data)


def reconcile(plan: Plan, repository: Repository, base: str | None, commit: str) -> None:
    _Reconciler(plan, repository, base, commit).run()


def _blobs(plan: Plan, repository: Repository, commit: str | None) -> dict[str, str]:
    blobs = {}
    for row in repository.paths("ls-tree", "-r", "-z", commit) if commit else ():
        mode, _, blob, path = re.split(r"[ \t]", row, maxsplit=3)
        if mode not in (_SYMLINK, _SUBMODULE) and files.is_inside(path):
            blobs[path] = blob
        elif commit != "HEAD" and not (plan.root / path).is_symlink() and not (plan.root / path).exists():
            message = "the remote has a symbolic link, a submodule or a path outside the vault here."
            plan.problems.append(Problem("path", message, path, "Remove it there."))
    return blobs


def _text(data: bytes | None) -> str:
    return (data or b"").decode(errors="surrogateescape")


class _Reconciler:
    def __init__(self, plan: Plan, repository: Repository, base: str | None, commit: str) -> None:
        self.plan, self.repository = plan, repository
        self.sides = [_Side(_blobs(plan, repository, each)) for each in (base, "HEAD", commit)]
        self.base, self.ours, self.theirs = self.sides
        self.trails = [trail.between(repository, base, tip) if base else [] for tip in ("HEAD", commit)]
        self.taken = {fold(path) for side in self.sides for path in side.blobs}
        self.loaded: dict[str, bytes | None] = {}

    def run(self) -> None:
        plan = self.plan
        for side in self.sides[1:]:
            changed = [path for path, blob in self.base.blobs.items() if side.blobs.get(path, blob) != blob]
            self._fetch({each.blobs[path] for path in changed for each in (self.base, side)})
        lineages = self._inherited()
        lineages += self._added(lineages)
        for side in self.sides:
            side.moves = {old: new for old, new in side.moves.items() if old != new}
            side.relinker = Relinker.of(plan.layout, side.blobs, side.moves)
        groups: dict[str, list[_Lineage]] = defaultdict(list)
        for lineage in lineages:
            side, path = next((side, path) for side, path in zip(self.sides, lineage, strict=True) if path)
            groups[side.end(path)].append(lineage)
        busy = {end: group for end, group in groups.items() if any(self._needs_work(end, each) for each in group)}
        self._load([each for group in busy.values() for each in group])
        for path in self.ours.moves:
            plan.put(path, None)
        for end, group in sorted(busy.items()):
            plan.put(end, self._joined(end, group))
        plan.moved = self.ours.moves
        plan.trailers[trail.TRAILERS[1]] = trail.spell(self.theirs.moves)
        self._restore_what_is_linked(groups)

    def _inherited(self) -> list[_Lineage]:
        """The base's files, each followed through both sides' renames. Where they disagree, theirs holds."""
        went = [self._renames(steps) for steps in self.trails]
        lineages: list[_Lineage] = []
        for path in sorted(self.base.blobs):
            places = [moves.get(path, path) for moves in went]
            replaced = [
                self._is_replaced(path, side, place) for side, place in zip(self.sides[1:], places, strict=True)
            ]
            mine, other = (
                place if place in side.blobs and not is_new else None
                for side, place, is_new in zip(self.sides[1:], places, replaced, strict=True)
            )
            lineages.append((path, mine, other))
            end = went[1].get(path) or went[0].get(path) or path
            # One side may have merged it into a page that the other side renamed.
            end = went[0 if path in went[1] else 1].get(end, end) if end != path else end
            if any(replaced):
                end = self._numbered(path, self.base)
            for side, its in zip(self.sides, lineages[-1], strict=True):
                if its and its != end and (side is self.base or its not in side.moves):
                    side.moves[its] = end
        return lineages

    def _renames(self, steps: list[trail.Step]) -> dict[str, str]:
        ends = {old: trail.stops(old, steps)[-1] for step in steps for old in step if old in self.base.blobs}
        return {old: new for old, new in ends.items() if old != new}

    def _is_replaced(self, path: str, side: _Side, place: str) -> bool:
        """Whether a side took a source out, and gave its name to another. The old one then steps aside."""
        if place not in side.blobs or side.blobs[place] == self.base.blobs[path]:
            return False
        if path.startswith("raw/"):
            return True
        return self.plan.layout.role(path) == "page" and self._source(self.base, path) != self._source(side, place)

    def _source(self, side: _Side, path: str) -> str:
        """What tells one source from another; empty for a page that is no source."""
        blob = side.blobs[path]
        self._fetch({blob})
        data = self.loaded[blob] or b""
        page = parse(path, data)[0] if b"sourceFile" in data else None
        return page.source_hash or side.blobs.get(page.source_file, "") if page else ""

    def _numbered(self, path: str, side: _Side) -> str:
        """A name that no side uses. Extracted text stays beside its file."""
        if path.startswith("raw/") and path.endswith(".txt") and path[:-4] in side.moves:
            return side.moves[path[:-4]] + ".txt"
        stem, suffix = posixpath.splitext(path)
        free = next(name for number in itertools.count(2) if fold(name := f"{stem}-{number}{suffix}") not in self.taken)
        self.taken.add(fold(free))
        return free

    def _added(self, inherited: list[_Lineage]) -> list[_Lineage]:
        """Files that the base lacks. Two with one name are one page, or else ours takes another name."""
        mine = self.ours.blobs.keys() - {lineage[1] for lineage in inherited}
        others = {fold(path): path for path in self.theirs.blobs.keys() - {lineage[2] for lineage in inherited}}
        lineages: list[_Lineage] = []
        for path in sorted(mine):
            twin = others.get(fold(path))
            if (path.startswith("raw/") and path[:-4] in self.ours.moves) or (twin and self._are_distinct(path, twin)):
                self.ours.moves[path] = self._numbered(path, self.ours)
            elif twin:
                self.ours.moves[path] = others.pop(fold(path))
                lineages.append((None, path, twin))
                continue
            lineages.append((None, path, None))
        return lineages + [(None, None, path) for path in others.values()]

    def _are_distinct(self, mine: str, other: str) -> bool:
        if self.ours.blobs[mine] == self.theirs.blobs[other] or mine.startswith("."):
            return False
        if self.plan.layout.role(mine) != "page":
            return not self.plan.layout.shape(mine)
        one, two = self._source(self.ours, mine), self._source(self.theirs, other)
        return bool(one and two) and one != two

    def _needs_work(self, end: str, lineage: _Lineage) -> bool:
        was, mine, other = (side.blobs.get(path or "") for side, path in zip(self.sides, lineage, strict=True))
        return other not in (was, mine) or lineage[1] not in (end, None) or bool(self.ours.moves and mine != was)

    def _load(self, lineages: list[_Lineage]) -> None:
        self._fetch({side.blobs[p] for each in lineages for side, p in zip(self.sides, each, strict=True) if p})

    def _fetch(self, blobs: set[str]) -> None:
        names = sorted(blobs - self.loaded.keys())
        self.loaded.update(zip(names, self.repository.blobs(names), strict=True))

    def _versions(self, lineage: _Lineage) -> list[bytes | None]:
        """The three versions, each with its links as they will be after every move."""
        versions = []
        for side, path in zip(self.sides, lineage, strict=True):
            assert side.relinker
            versions.append(side.relinker.relinked(path, self.loaded[side.blobs[path]]) if path else None)
        return versions

    def _joined(self, end: str, group: list[_Lineage]) -> bytes | None:
        """Usually one lineage ends at a path. More do after a merge of pages, or a rename onto a new page."""
        first, *rest = sorted(group, key=lambda lineage: (lineage[0] != end, lineage[0] is None, str(lineage)))
        result = self._merged(end, *self._versions(first))
        for lineage in rest:
            was, mine, other = self._versions(lineage)
            if lineage[1] and lineage[1] == first[1]:
                result = self._merged(end, was, result, other or was)
            elif lineage[2] and lineage[2] == first[2]:
                result = self._merged(end, was, result, mine or was)
            else:
                result = self._merged(end, None, result, self._merged(end, was, mine, other))
        return result

    def _merged(self, path: str, was: bytes | None, mine: bytes | None, other: bytes | None) -> bytes | None:
        plan, shape = self.plan, self.plan.layout.shape(path)
        if other in (was, mine) or mine == was:
            return mine if other == was else other
        if mine is None or other is None:
            kept = mine or other
            if plan.layout.role(path) != "page":
                return kept
            # One side deleted the page and the other built on it: it stays, with what was added.
            merged = merge(_text(was), _text(kept), bare := skeleton(_text(was)))
            if adds_nothing(merged.text, bare):
                return None
            plan.relisted.add(path)
        elif shape:
            merged = merge(_text(was), _text(mine), _text(other), shape)
        elif path.startswith(".obsidian/"):
            plan.warnings.append(f"Both machines changed {path}; this one's settings stay.")
            return mine
        else:
            copy = self._numbered(path, self.ours)
            plan.put(copy, mine)
            plan.warnings.append(f"Both machines changed {path}, which cannot be merged. This one's is now {copy}.")
            plan.conflicts.append(path)
            return other
        plan.conflicts += [page_name(path)] * bool(merged.conflicts)
        return merged.text.encode(errors="surrogateescape")

    def _restore_what_is_linked(self, groups: dict[str, list[_Lineage]]) -> None:
        """A file that one side deleted comes back, a page as its skeleton, if the other side has linked it since."""
        plan = self.plan
        gone = {end: group[0] for end, group in groups.items() if plan.read(end) is None} if self.base.blobs else {}
        gone = {end: lineage for end, lineage in gone.items() if lineage[1] or lineage[2]}
        while needed := [end for end in sorted(gone) if self._is_needed(end)]:
            for end in needed:
                self._load([lineage := gone.pop(end)])
                data = next(filter(None, self._versions(lineage)[1:]), b"")
                is_page = plan.layout.role(end) == "page"
                plan.put(end, skeleton(_text(data)).encode(errors="surrogateescape") if is_page else data)
                plan.relisted.add(end)
                plan.warn(end, "one machine removed it, and it stays because the other one uses it")

    def _is_needed(self, path: str) -> bool:
        plan = self.plan
        if plan.lookup(f"raw:{path}") or (path.endswith(".txt") and plan.lookup(f"raw:{path[:-4]}")):
            return True
        name = last_name(path)
        return any(
            last_name(link.target) == name and link.style != "plain" and not plan.target(link, origin)
            for origin in plan.lookup(f"link:{name}")
            for link in plan.page(origin).links
        )
