"""What git remembers of a vault: its operations, its renames, and its files at other times."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from vaultkit.store.git import Repository
from vaultkit.wiki.snapshot import Overlay
from vaultkit.wiki.worktree import WorkTree

_FORMAT = "--format=%x1e%H%x1f%P%x1f%aI%x1f%an%x1f%s%x1f%b%x1f"


@dataclass(frozen=True)
class Operation:
    """One commit. For one that vaultkit did not make, `op` is its short hash and `action` is `commit`."""

    op: str
    commit: str
    date: str
    action: str
    title: str
    mode: str
    by: str
    run: str | None
    files: list[str]
    undoes: list[str]


def operations(repository: Repository, *selection: str, paths: Iterable[str] = ()) -> list[Operation]:
    """The commits that `git log` picks with these arguments, newest first."""
    if not repository.revision():
        return []
    scope = list(paths) or ["."] * bool(repository.prefix)
    arguments = [_FORMAT, "-z", "--name-only", "--no-renames", "--relative", *["--full-diff"] * bool(scope)]
    output = repository.run("log", *arguments, *selection, "--", *scope).decode(errors="replace")
    found = []
    for record in re.split("\x1e(?=[0-9a-f]{40,64}\x1f)", output)[1:]:
        commit, _, date, author, subject, body, *_, names = record.split("\x1f")
        trailers = dict(re.findall(r"^Vault-(\w+): (.*)$", body, re.MULTILINE))
        action, _, title = subject.partition(": ") if "Op" in trailers else ("commit", "", subject)
        found.append(
            Operation(
                op=trailers.get("Op", commit[:10]),
                commit=commit,
                date=date,
                action=action,
                title=title,
                mode=trailers.get("Mode", "manual"),
                by=trailers.get("By", author),
                run=trailers.get("Run"),
                files=[name for name in names.lstrip("\0\n").split("\0") if name],
                undoes=trailers.get("Undoes", "").split(),
            )
        )
    return found


def renames(repository: Repository, *selection: str) -> list[tuple[str, str]]:
    """Each renamed file's old and new path, oldest first."""
    options = [
        "--format=",
        "-z",
        "--name-status",
        "--find-renames",
        "--diff-filter=R",
        "--relative",
        "--reverse",
    ]
    fields = repository.paths("log", *options, *selection)
    return list(zip(fields[1::3], fields[2::3], strict=True))


def all_renames(tree: WorkTree, repository: Repository) -> dict[str, str]:
    """Where each old path went next. Only the commits since the last call are read."""
    head, kept = repository.revision(), tree.memo("renames") or {"head": None, "moves": {}}
    if head and head != kept["head"]:
        continues = kept["head"] and repository.is_ancestor(kept["head"], head)
        moves = dict(renames(repository, f"{kept['head']}..{head}" if continues else head))
        kept = {"head": head, "moves": {**kept["moves"], **moves} if continues else moves}
        tree.keep("renames", kept)
    return dict(kept["moves"])


def follow(path: str, moves: Mapping[str, str], present: Iterable[str]) -> str:
    """Where a path is now, after any number of renames."""
    for _ in moves:
        if path in present or path not in moves:
            break
        path = moves[path]
    return path


def at_revision(tree: WorkTree, repository: Repository, revision: str, env: Mapping[str, str] | None = None) -> Overlay:
    """The vault at a commit; or with an empty revision, as it is staged in git's index."""
    listing = ["ls-tree", "-r", "--name-only", "-z", revision] if revision else ["ls-files", "-z"]
    there = set(repository.paths(*listing, env=env))
    compared = ["diff", "--name-only", "--no-renames", "--relative", "-z", *[revision] * bool(revision), "--"]
    differing = there & set(repository.paths(*compared, env=env))
    gone = dict.fromkeys(path for path in tree.paths if path not in there)
    return Overlay(tree, gone | repository.files_at(revision, sorted(differing), env=env))
