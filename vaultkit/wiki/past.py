"""The vault as it was at a commit, searchable, without touching the work tree."""

import contextlib
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from vaultkit.errors import UsageError
from vaultkit.store.git import Repository
from vaultkit.wiki import history, when
from vaultkit.wiki.cache import Cache
from vaultkit.wiki.digest import digest
from vaultkit.wiki.snapshot import Overlay, Snapshot
from vaultkit.wiki.worktree import WorkTree, with_work_tree

T = TypeVar("T")


def with_past(root: Path, moment: str, use: Callable[[Snapshot], T]) -> T:
    return with_work_tree(root, lambda tree: use(_at(tree, moment)))


def with_searchable_past(root: Path, moment: str, use: Callable[[Snapshot, Cache], T]) -> T:
    """The past's cache is a copy of today's, in memory, in which only the files that differ are redone."""

    def look(tree: WorkTree) -> T:
        past, cache = _at(tree, moment), Cache(None)
        with contextlib.closing(cache.db):
            tree.cache.db.backup(cache.db)
            cache.begin_writing()
            known = cache.stamps()
            for path, data in past.changes.items():
                role = past.layout.role(path)
                if data is not None:
                    cache.put(path, role, 0, digest(path, role, data))
                elif path in known:
                    cache.drop(path)
                if data is not None and role == "index":
                    cache.put_index(path, past.text(path))
            cache.finish_writing()
            return use(past, cache)

    return with_work_tree(root, look)


def _at(tree: WorkTree, moment: str) -> Overlay:
    repository = Repository.of(tree.root)
    if repository is None or not repository.revision():
        raise UsageError(f"{tree.root} has no git history to look back into.")
    return history.at_revision(tree, repository, when.commit_at(repository, moment))
