"""Run git for one vault. Paths in and out are relative to the vault."""

import contextlib
import functools
import os
import subprocess
import threading
from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from vaultkit.errors import GitError, Refused

# What `git rev-parse --local-env-vars` lists. Inherited inside another repository's hook, these would
# send our commits there.
_LOCAL = """GIT_ALTERNATE_OBJECT_DIRECTORIES GIT_CONFIG GIT_CONFIG_PARAMETERS GIT_OBJECT_DIRECTORY GIT_DIR
    GIT_WORK_TREE GIT_IMPLICIT_WORK_TREE GIT_GRAFT_FILE GIT_INDEX_FILE GIT_NO_REPLACE_OBJECTS
    GIT_REPLACE_REF_BASE GIT_PREFIX GIT_INTERNAL_SUPER_PREFIX GIT_SHALLOW_FILE GIT_COMMON_DIR
    GIT_GLOB_PATHSPECS GIT_NOGLOB_PATHSPECS GIT_ICASE_PATHSPECS GIT_QUARANTINE_PATH""".split()
_SET_FOR_HOOKS = ["GIT_AUTHOR_NAME", "GIT_AUTHOR_EMAIL", "GIT_AUTHOR_DATE"]
_ENVIRONMENT = {"GIT_LITERAL_PATHSPECS": "1", "GIT_OPTIONAL_LOCKS": "0", "GIT_TERMINAL_PROMPT": "0"}
# The user's settings must not change the output that we parse.
_SETTINGS = ["core.quotePath=false", "log.showSignature=false", "log.follow=false", "color.ui=false"]
_UNFINISHED = {
    "MERGE_HEAD": "merge",
    "rebase-merge": "rebase",
    "rebase-apply": "rebase",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
}
_ARGUMENT_PATHS = 100
_starting = threading.Lock()

OWN_COMMIT = "VAULTKIT_COMMITTING"


def run(
    folder: Path,
    *arguments: str,
    stdin: bytes = b"",
    env: Mapping[str, str] | None = None,
    settings: Iterable[str] = (),
    timeout: float | None = None,
) -> bytes:
    """Git's output. Raises `GitError` with what it said if it fails."""
    options = [part for setting in (*_SETTINGS, *settings) for part in ("-c", setting)]
    process = _start(folder, ["git", *options, *arguments], {**_ENVIRONMENT, **(env or {})})
    try:
        output, complaint = process.communicate(stdin, timeout)
    except subprocess.TimeoutExpired:
        process.kill()
        raise GitError(f"git {arguments[0]} gave no answer within {timeout:.0f} seconds.") from None
    if process.returncode:
        raise GitError(f"git {arguments[0]} failed: {(complaint or output).decode(errors='replace').strip()}")
    return bytes(output)


def _start(folder: Path, command: list[str], env: dict[str, str]) -> Any:
    # GitPython can add to the environment, but not take from it.
    with _starting:
        unwanted = _LOCAL + _SET_FOR_HOOKS * ("GIT_INDEX_FILE" in os.environ)
        hidden = {name: os.environ.pop(name) for name in unwanted if name in os.environ}
        try:
            from git import Git

            return Git(folder).execute(command, istream=subprocess.PIPE, as_process=True, env=env)
        except ImportError:
            raise GitError("vaultkit needs git, and found none on the PATH. Install git.") from None
        finally:
            os.environ.update(hidden)


def _joined(paths: Iterable[str]) -> bytes:
    return b"".join(os.fsencode(path) + b"\0" for path in paths)


class Repository:
    """The repository that holds a vault. `prefix` is the vault's place in it, and empty at its top."""

    def __init__(self, root: Path, git_dir: Path, prefix: str) -> None:
        self.root = root
        self.git_dir = git_dir
        self.prefix = prefix

    @classmethod
    def of(cls, root: Path) -> "Repository | None":
        """The vault's own repository, or a larger one that tracks it."""
        if not any((folder / ".git").exists() for folder in (root, *root.parents)):
            return None
        try:
            lines = os.fsdecode(run(root, "rev-parse", "--absolute-git-dir", "--show-prefix")).split("\n")
        except GitError as error:
            if "not a git repository" in error.message:
                return None
            raise
        found = cls(root, Path(lines[0]), lines[1])
        return found if not found.prefix or found.run("ls-files", "-z") else None

    def run(self, *arguments: str, **options: Any) -> bytes:
        return run(self.root, *arguments, **options)

    def text(self, *arguments: str, **options: Any) -> str:
        return self.run(*arguments, **options).decode(errors="replace").strip()

    def paths(self, *arguments: str, **options: Any) -> list[str]:
        return [os.fsdecode(field) for field in self.run(*arguments, **options).split(b"\0") if field]

    def revision(self, name: str = "HEAD") -> str | None:
        try:
            return self.text("rev-parse", "--verify", "--quiet", "--end-of-options", f"{name}^{{commit}}")
        except GitError:
            return None

    def is_ancestor(self, older: str, newer: str) -> bool:
        try:
            self.run("merge-base", "--is-ancestor", older, newer)
        except GitError:
            return False
        return True

    @functools.cached_property
    def settings(self) -> dict[str, str]:
        return dict(entry.partition("\n")[::2] for entry in self.paths("config", "--list", "-z"))

    @property
    def identity(self) -> list[str]:
        """Settings that let git commit on a machine where nobody has told it who they are."""
        fallback = {"user.name": "vaultkit", "user.email": os.environ.get("EMAIL") or "vaultkit@localhost"}
        return [f"{key}={value}" for key, value in fallback.items() if not self.settings.get(key)]

    def require_settled(self) -> None:
        for marker, what in _UNFINISHED.items():
            if (self.git_dir / marker).exists():
                raise Refused(f"A git {what} is under way in {self.root}. Finish or abort it first.")
        try:
            self.run("symbolic-ref", "--quiet", "HEAD")
        except GitError:
            raise Refused(f"{self.root} is on a detached HEAD. Check out a branch first.") from None

    def dirty(self, among: Collection[str] | None = None) -> list[str]:
        """Files that differ from the last commit, tracked or not. Ignored ones count only if named in `among`."""
        if among is not None and not among:
            return []
        scope = among if among and len(among) <= _ARGUMENT_PATHS else ["."]
        shown = ["--untracked-files=all", "--ignored" if among else "--ignored=no"]
        rows = self.paths("status", "--porcelain", "-z", "--no-renames", *shown, "--", *scope)
        found = dict.fromkeys(row[3 + len(self.prefix) :] for row in rows if not row.endswith("/"))
        return [path for path in found if among is None or path in among]

    def blobs(self, names: Iterable[str], **options: Any) -> list[bytes | None]:
        """The content of each object, named by its hash or as `REVISION:./PATH`."""
        names = list(names)
        output = (
            self.run("cat-file", "--batch", stdin=_joined(names).replace(b"\0", b"\n"), **options) if names else b""
        )
        found: list[bytes | None] = []
        at = 0
        for _ in names:
            start = output.index(b"\n", at) + 1
            header = output[at:start].split()
            size = int(header[-1]) if header[-1].isdigit() else -1
            found.append(output[start : start + size] if header[-2] == b"blob" and size >= 0 else None)
            at = start + size + 1
        return found

    def files_at(self, revision: str, paths: Iterable[str], **options: Any) -> dict[str, bytes | None]:
        paths = list(paths)
        return dict(zip(paths, self.blobs((f"{revision}:./{path}" for path in paths), **options), strict=True))

    def commit(self, paths: Collection[str], message: str) -> None:
        """Commit these paths as they are in the work tree, and nothing else that is staged."""
        self._stage(paths)
        if gone := {path for path in paths if not os.path.lexists(self.root / path)}:
            # Git refuses a path that it has never committed and no longer has.
            paths = set(paths) - (gone - set(self.staged()))
        file = self.git_dir / "vaultkit-message"
        file.write_bytes(message.encode(errors="replace"))
        command = ["commit", "--quiet", "--allow-empty", "--cleanup=whitespace", "--file", str(file)]
        # Matching thousands of named paths is slow, and needless when nothing else is staged.
        if len(paths) <= _ARGUMENT_PATHS or self.prefix or set(self.staged()) - set(paths):
            command += ["--only", "--pathspec-from-file=-", "--pathspec-file-nul"]
        self.run(*command, stdin=_joined(paths), env={OWN_COMMIT: "1"}, settings=self.identity)

    def commit_bytes(self, contents: Mapping[str, bytes | None], message: str) -> None:
        """Commit these contents, whatever the work tree holds. Git's index is left for `unstage`."""
        with self._scratch_index() as env:
            for path, data in contents.items():
                if data is None:
                    self.run("update-index", "--force-remove", "--", path, env=env)
                else:
                    blob = self.text("hash-object", "-w", "--stdin", f"--path={path}", stdin=data)
                    self.run("update-index", "--add", "--cacheinfo", "100644", blob, self.prefix + path, env=env)
            text = message.encode(errors="replace")
            self.run(
                "commit", "--quiet", "--cleanup=whitespace", "--file=-", stdin=text, env=env, settings=self.identity
            )

    def commit_merge(self, paths: Collection[str], message: str, other: str) -> None:
        """Like `commit`, with a second parent. Git is never left in the middle of a merge."""
        with self._scratch_index() as env:
            self._stage(paths, env)
            tree = self.text("write-tree", env=env)
        signed = ["-S"] * (self.settings.get("commit.gpgsign", "").lower() in ("true", "yes", "on", "1"))
        command = ["commit-tree", *signed, "-p", "HEAD", "-p", other, tree]
        self.advance(self.text(*command, stdin=message.encode(errors="replace"), settings=self.identity), paths)

    def advance(self, commit: str, paths: Collection[str]) -> None:
        """Move the branch on to a commit whose changes to these paths the work tree already has."""
        head = str(self.revision())
        if not self.is_ancestor(head, commit):
            raise GitError("Someone committed with git during the sync. Run it again.")
        self.run("update-ref", "-m", "vaultkit sync", "HEAD", commit, head, settings=self.identity)
        self.unstage(paths)

    def _stage(self, paths: Collection[str], env: Mapping[str, str] | None = None) -> None:
        # Unlike `git add`, this heeds no ignore rule, and takes any number of paths at one speed.
        self.run("update-index", "--add", "--remove", "--replace", "-z", "--stdin", stdin=_joined(paths), env=env)

    @contextlib.contextmanager
    def _scratch_index(self) -> Iterator[dict[str, str]]:
        """The environment for an index of our own, which starts as the last commit."""
        index = self.git_dir / f"vaultkit-index-{os.urandom(4).hex()}"
        env = {"GIT_INDEX_FILE": str(index), OWN_COMMIT: "1"}
        try:
            self.run("read-tree", self.revision() or "--empty", env=env)
            yield env
        finally:
            index.unlink(missing_ok=True)

    def staged(self, **options: Any) -> list[str]:
        return self.paths("diff", "--cached", "--name-only", "--no-renames", "--relative", "-z", **options)

    def unstage(self, paths: Collection[str]) -> None:
        """Make git's index agree with the last commit on these paths."""
        if stale := set(self.staged()) & set(paths):
            self.run("reset", "--quiet", "--pathspec-from-file=-", "--pathspec-file-nul", stdin=_joined(stale))
