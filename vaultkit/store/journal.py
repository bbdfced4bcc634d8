"""Change files and commit them, whole or not at all, one writer at a time.

The journal is written before the first file and removed after the commit. Whoever finds one left behind
asks git whether the commit happened, and if not, takes the files back.
"""

import contextlib
import json
import time
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from filelock import FileLock, Timeout

from vaultkit.errors import Refused
from vaultkit.store import files
from vaultkit.store.git import Repository
from vaultkit.text.names import sha256

_LOCK_WAIT = 300
# A git process that outlived its killed parent gets this long to finish.
_ORPHAN_WAIT = 3


class Change(NamedTuple):
    """A file's bytes before and after; None where there is no file. `shape` says how it merges."""

    old: bytes | None
    new: bytes | None
    shape: str = "page"


class EditedMeanwhile(Exception):
    """Someone who ignores the lock changed a file after the plan read it."""


@contextlib.contextmanager
def locked(repository: Repository) -> Iterator[None]:
    lock = FileLock(_folder(repository) / "lock", timeout=_LOCK_WAIT)
    try:
        lock.acquire()
    except Timeout:
        raise Refused(f"Another vaultkit process has been writing to {repository.root} for five minutes.") from None
    try:
        yield
    finally:
        lock.release()


def transact(repository: Repository, changes: Mapping[str, Change], proof: str, commit: Callable[[], None]) -> None:
    """Write the changes and call `commit`. `proof` is text that the commit's hash or message will hold."""
    record = {
        "root": str(repository.root),
        "prefix": repository.prefix,
        "head": repository.revision(),
        "proof": proof,
        "files": {path: _noted(change) for path, change in changes.items()},
    }
    _await_git(repository)
    files.replace(_file(repository), json.dumps(record).encode())
    written = []
    try:
        for path, (old, new, _) in changes.items():
            if old == new:
                continue
            if files.read(repository.root, path) != old:
                raise EditedMeanwhile(path)
            written.append(path)
            files.replace(files.place(repository.root, path), new)
        commit()
    except BaseException:
        _settle(repository, record, written)
        raise
    _file(repository).unlink()


def recover(repository: Repository) -> None:
    """Deal with the journal of a writer that died."""
    if not _file(repository).exists():
        return
    record = json.loads(_file(repository).read_bytes())
    if record["prefix"] != repository.prefix:  # another vault in the same repository
        repository = Repository(Path(record["root"]), repository.git_dir, record["prefix"])
    _await_git(repository)
    for lock in _git_locks(repository):
        lock.unlink(missing_ok=True)
    _settle(repository, record, list(record["files"]))


def _settle(repository: Repository, record: dict[str, Any], written: list[str]) -> None:
    head = repository.revision()
    since = f"{record['head']}..{head}" if record["head"] else str(head)
    if head == record["head"] or record["proof"] not in repository.text("log", "--format=%H %B", since):
        for path in written:
            if noted := record["files"][path]:
                _take_back(repository.root, path, noted)
    if not (repository.git_dir / "index.lock").exists():
        repository.unstage(record["files"])
    _file(repository).unlink()


def _noted(change: Change) -> dict[str, str | None] | None:
    old, new, shape = change
    if old == new:
        return None
    return {
        "old": _text(old),
        "new": _text(new) if old is not None else None,  # A new file can be 100 MB; its hash will do.
        "hash": None if new is None else sha256(new),
        "shape": shape,
    }


def _take_back(root: Path, path: str, noted: dict[str, Any]) -> None:
    file = files.place(root, path)
    file.with_name(files.SCRATCH).unlink(missing_ok=True)
    now, old = files.read(root, path), noted["old"]
    if (None if now is None else sha256(now)) == noted["hash"]:
        files.replace(file, None if old is None else old.encode(errors="surrogateescape"))
    elif now is not None and None not in (old, noted["new"]) and _text(now) != old and noted["shape"]:
        # Edited by hand since the crash: take out our change, and keep theirs.
        from vaultkit.text.merge import merge

        merged = merge(noted["new"], _text(now) or "", old, noted["shape"], keep_both=False)
        files.replace(file, merged.text.encode(errors="surrogateescape"))


def _text(data: bytes | None) -> str | None:
    return None if data is None else data.decode(errors="surrogateescape")


def _git_locks(repository: Repository) -> list[Path]:
    folder = repository.git_dir
    return [
        lock
        for lock in (folder / "index.lock", folder / "HEAD.lock", *folder.glob("refs/heads/**/*.lock"))
        if lock.exists()
    ]


def _await_git(repository: Repository) -> None:
    """Give a git command that someone else is running a moment to finish."""
    deadline = time.monotonic() + _ORPHAN_WAIT
    while _git_locks(repository) and time.monotonic() < deadline:
        time.sleep(0.05)


def _folder(repository: Repository) -> Path:
    folder = repository.git_dir / "vaultkit"
    folder.mkdir(exist_ok=True)
    return folder


def _file(repository: Repository) -> Path:
    return _folder(repository) / "journal.json"
