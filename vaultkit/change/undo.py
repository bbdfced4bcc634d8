"""Take operations back, however old, and keep later work. Undo is the merge, run from after to before."""

from collections.abc import Sequence

from vaultkit.change import unlinking
from vaultkit.change.plan import Plan
from vaultkit.change.relinking import Relinker, follow_moves
from vaultkit.change.skeleton import adds_nothing, skeleton
from vaultkit.errors import Problem, Refused
from vaultkit.store.git import Repository
from vaultkit.text.merge import merge
from vaultkit.text.names import counted, page_name, shorten
from vaultkit.wiki import history, trail
from vaultkit.wiki.history import Operation

_HOW = "Undo the later change first, or edit the page by hand."


def undo(plan: Plan, repository: Repository, operations: Sequence[Operation]) -> None:
    """`operations` come newest first."""
    bare: dict[str, str] = {}
    done: list[Operation] = []
    for operation in operations:
        later = history.operations(repository, "--topo-order", f"{operation.commit}..HEAD")
        undone = history.undone(later)
        if operation.op in undone:
            plan.warnings.append(f"{operation.op} is already undone.")
            continue
        if operation.action == "init" or len(operation.parents) != 1:
            what = "joined two machines' histories" if operation.parents[1:] else "made the vault"
            raise Refused(f"{operation.op} {what}, and cannot be undone. Undo the operations themselves.")
        steps = trail.between(repository, operation.commit, undone=undone | {each.op for each in done})
        _Undo(plan, repository, operation, [*steps, plan.moved] if plan.moved else steps, bare).run()
        done.append(operation)
    unlinking.sweep(
        plan, [path for path, text in bare.items() if path in plan.paths and adds_nothing(plan.text(path), text)]
    )
    plan.trailers["Undoes"] = " ".join(operation.op for operation in done)
    plan.title = f"{done[0].action}: {done[0].title}" if len(done) == 1 else counted(len(done), "operation")


def retract(plan: Plan, repository: Repository, name: str) -> None:
    """Remove a source, every claim that rests on it alone, and the pages that it made and that are now empty."""
    found = [path for path in plan.find(name) or plan.lookup(f"raw:{name}") if plan.layout.is_source(plan.page(path))]
    path = found[0] if len(found) == 1 else plan.require(name)
    if not plan.layout.is_source(plan.page(path)):
        raise Refused(f"{page_name(path)} is not a source. To remove it, use `rm`.")
    plan.title = f"Retract {plan.page(path).title}"
    bare = {}
    for operation in history.of_page(repository, path):
        if operation.action == "ingest":
            steps = trail.between(repository, operation.commit)
            added = repository.paths(
                "diff", "--name-only", "--diff-filter=A", "--no-renames", "--relative", "-z", f"{operation.commit}^!"
            )
            for made, data in repository.files_at(operation.commit, filter(_is_markdown, added)).items():
                bare[trail.stops(made, steps)[-1]] = skeleton(_text(data))
    unlinking.remove(plan, path, retract=True)
    # The relations that the source's ingest gave a page do not keep it.
    empty = [each for each in bare if plan.is_page(each) and not plan.schema.claims(plan.page(each))]
    unlinking.sweep(
        plan,
        [
            each
            for each in empty
            if adds_nothing(skeleton(plan.text(each)), bare[each]) and not _has_citations(plan, each)
        ],
    )


def _has_citations(plan: Plan, path: str) -> bool:
    return bool(plan.page(path).anchors) or any(
        plan.layout.is_source(plan.page(each)) for each in plan.linked_pages(path)
    )


def _is_markdown(path: str) -> bool:
    return path.endswith(".md") and not path.startswith("raw/")


def _text(data: bytes | None) -> str:
    return (data or b"").decode(errors="surrogateescape")


class _Undo:
    """One operation's undo. `steps` are the moves since; `bare` gathers the skeletons of pages that it made."""

    def __init__(
        self,
        plan: Plan,
        repository: Repository,
        operation: Operation,
        steps: list[trail.Step],
        bare: dict[str, str],
    ) -> None:
        self.plan, self.repository, self.operation, self.steps, self.bare = plan, repository, operation, steps, bare
        paths = [path for path in operation.files if plan.layout.role(path) != "log"]
        self.before = repository.files_at(operation.parents[0], paths)
        self.after = repository.files_at(operation.commit, paths)
        # A page that was merged into another comes back as a deleted file does; a renamed one moves back.
        moved = [
            pair for step in trail.between(repository, operation.parents[0], operation.commit) for pair in step.items()
        ]
        self.renamed = {old: new for old, new in moved if self.after.get(new) and self.before.get(new) is None}

    def run(self) -> None:
        plan = self.plan
        was, then = self._relinker(self.operation.parents[0], self.renamed), self._relinker(self.operation.commit, {})
        origins = {new: old for old, new in self.renamed.items()}
        for path, after in self.after.items():
            origin = origins.get(path, path)
            if path in self.renamed or (
                path.startswith("raw/") and self.before[origin] is None and self._is_filed(path)
            ):
                continue
            before = self.before[origin]
            here = self._place(path, before, after)
            if plan.read(here) == after and here == path and not self.steps and (before or not plan.is_page(here)):
                plan.put(here, before)
            else:
                self._merge(here, then.relinked(path, after), was.relinked(origin, before))
        self._move_back()
        plan.relisted.update(trail.stops(path, self.steps)[-1] for path in self.after if self.before[path] is None)

    def _relinker(self, commit: str, first: dict[str, str]) -> Relinker:
        """Brings a file of that time to today's names."""
        steps = [first, *self.steps]
        paths = set(self.repository.paths("ls-tree", "-r", "--name-only", "-z", commit)) if any(steps) else set()
        ends = {old: trail.stops(old, steps)[-1] for step in steps for old in step if old in paths}
        moves = {old: new for old, new in ends.items() if new != old}
        return Relinker.of(self.plan.layout, paths, moves)

    def _is_filed(self, raw: str) -> bool:
        """Such a raw file goes with its source page, and only if that does."""
        raw = trail.stops(raw, self.steps)[-1]
        return bool(self.plan.lookup(f"raw:{raw}") or self.plan.lookup(f"raw:{raw.removesuffix('.txt')}"))

    def _place(self, path: str, before: bytes | None, after: bytes | None) -> str:
        """Where the file is now. If its old name is in use again, the one that holds more of the operation's lines."""
        there = [each for each in reversed(trail.stops(path, self.steps)) if self.plan.read(each) is not None]
        if after is None or len(there) < 2:
            return there[0] if there and after is not None else path
        added = set(after.splitlines()) - set((before or b"").splitlines())
        return max(there, key=lambda each: len(added & set((self.plan.read(each) or b"").splitlines())))

    def _merge(self, path: str, after: bytes | None, before: bytes | None) -> None:
        plan, now = self.plan, self.plan.read(path)
        shape = plan.layout.shape(path)
        if now == before or (now is None and after is not None):
            return
        if now is None or (now == after and not plan.is_page(path)):
            plan.put(path, before)
            return
        if not shape:
            plan.problems.append(Problem("conflict", "the file has changed since.", page_name(path), _HOW))
            return
        wanted = _text(before)
        if before is None and plan.is_page(path):
            wanted = self.bare[path] = skeleton(_text(after))
        merged = merge(_text(after), _text(now), wanted, shape, keep_both=False)
        for conflict in merged.conflicts:
            what = (
                f'rewrote this text: "{shorten(conflict.ours, 200)}"'
                if conflict.ours
                else f'deleted "{shorten(conflict.theirs, 200)}"'
            )
            plan.problems.append(Problem("conflict", f"a later edit {what}.", page_name(path), _HOW))
        plan.put(path, merged.text.encode(errors="surrogateescape"))

    def _move_back(self) -> None:
        plan, back = self.plan, {}
        for old, new in self.renamed.items():
            now = trail.stops(new, self.steps)[-1]
            if now == old or now not in plan.paths:
                continue
            if now != new or old in plan.paths:
                message = (
                    f"it has since moved on to {page_name(now)}."
                    if now != new
                    else f"{page_name(old)} is in use again."
                )
                plan.problems.append(Problem("conflict", message, page_name(new), "Undo the later change first."))
                continue
            plan.put(old, plan.read(new))
            plan.put(new, None)
            back[new] = old
        if back:
            follow_moves(plan, back)
