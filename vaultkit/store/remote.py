"""Talk to a vault's remote: never with a prompt, never for long without an answer, and never by force."""

import os
import re
from pathlib import Path

from vaultkit.errors import GitError, UsageError
from vaultkit.store import git
from vaultkit.store.git import Repository

NAME = "origin"
_FIRST_ANSWER = 15
_SETTINGS = ["http.lowSpeedLimit=1", "http.lowSpeedTime=30", "credential.interactive=false", "protocol.ext.allow=never"]
_NO_CREDENTIALS = re.compile(
    r"(?i)authenticat|could not read (username|password)|permission denied|(error:|HTTP) 40[13]\b|host key"
)
_MOVED = re.compile(
    r"fetch first|non-fast-forward|cannot lock ref|failed to (update ref|lock)|incorrect old value"
    r"|reference already exists"
)


class Moved(Exception):
    """The remote gained commits after we fetched."""


def checked(url: str) -> str:
    """A remote's address. A folder is made absolute, since git will be run from elsewhere."""
    if not url.strip() or url.startswith("-"):
        raise UsageError(f"`{url}` is not the address of a git repository.")
    return str(Path(url).expanduser().resolve()) if os.path.exists(os.path.expanduser(url)) else url


def branches(folder: Path, url: str, settings: dict[str, str]) -> list[str]:
    """The remote's branches, its default one first. This is the call that fails fast."""
    listing = _run(folder, settings, "ls-remote", "--symref", "--", url, "HEAD", "refs/heads/*", timeout=_FIRST_ANSWER)
    found = re.findall(r"(?m)^[0-9a-f]+\trefs/heads/(.+)$", listing)
    default = re.findall(r"(?m)^ref: refs/heads/(.+)\tHEAD$", listing)
    return sorted(found, key=lambda name: (name not in default, name not in ("main", "master")))


def fetch(repository: Repository, branch: str) -> str | None:
    tracking = f"refs/remotes/{NAME}/{branch}"
    _run(
        repository.root, repository.settings, "fetch", "--quiet", "--no-tags", NAME, f"+refs/heads/{branch}:{tracking}"
    )
    return repository.revision(tracking)


def push(repository: Repository, commit: str, branch: str) -> None:
    try:
        _run(repository.root, repository.settings, "push", "--quiet", NAME, f"{commit}:refs/heads/{branch}")
    except GitError as error:
        if _MOVED.search(error.message):
            raise Moved(error.message.partition("\n")[2]) from error
        raise


def clone(url: str, folder: Path) -> None:
    settings = Repository(folder.parent, folder, "").settings
    found = branches(folder.parent, url, settings)
    if not found:
        raise UsageError(
            "That repository is empty. Run `vaultkit sync --remote URL` on the machine that has the vault."
        )
    _run(
        folder.parent, settings, "clone", "--quiet", f"--origin={NAME}", f"--branch={found[0]}", "--", url, str(folder)
    )


def _run(folder: Path, settings: dict[str, str], *arguments: str, timeout: float | None = None) -> str:
    env = {"GCM_INTERACTIVE": "never", "LC_ALL": "C"}
    if not (settings.get("core.sshcommand") or {"GIT_SSH", "GIT_SSH_COMMAND"} & os.environ.keys()):
        env["GIT_SSH_COMMAND"] = "ssh -o BatchMode=yes -o ConnectTimeout=10 -o ServerAliveInterval=10"
    try:
        return git.run(folder, *arguments, env=env, settings=_SETTINGS, timeout=timeout).decode(errors="replace")
    except GitError as error:
        said = re.sub(r"(?<=://)[^/\s]*@", "", error.message)
        if "rejected]" in said:
            advice = "The remote refused the push."
        elif _NO_CREDENTIALS.search(said):
            advice = "The remote wants credentials that git does not have. Set up an SSH key or a credential helper."
        else:
            advice = "The remote cannot be reached. Check the address and the network."
        raise GitError(f"{advice} Nothing on this machine is lost.\n{said}") from None
