"""Which vault a command means. Reads files only, so that it costs no git process."""

import json
import os
import re
from pathlib import Path

from vaultkit import config
from vaultkit.errors import NoVault, UsageError
from vaultkit.store import files, marker
from vaultkit.text.names import short_hash


def global_vault() -> Path:
    return config.home() / "global"


def existing(vault: str | Path | None) -> Path:
    root = intended(vault)
    if root.is_dir():
        return root
    if root == global_vault():
        raise NoVault("There is no global vault yet. Create it with `vaultkit init --global`.")
    if vault or os.environ.get("VAULTKIT_VAULT"):
        raise NoVault(f"There is no folder at {root}.")
    raise NoVault(
        f"This project has no vault (looked for {root}). Create one with `vaultkit init`, "
        "or name a folder of notes with `--vault DIR`."
    )


def both(vault: str | Path | None) -> dict[str, Path]:
    """The `project` and `global` vaults, as far as they exist. At least one must."""
    project, machine = existing(vault) if vault else intended(None), global_vault()
    roots = {"global": machine} if project == machine else {"project": project, "global": machine}
    return {label: root for label, root in roots.items() if root.is_dir()} or {"project": existing(vault)}


def intended(vault: str | Path | None, folder: Path | None = None) -> Path:
    """The folder where the vault for work in `folder` is, or would be made."""
    if named := vault or os.environ.get("VAULTKIT_VAULT"):
        return Path(named).expanduser().resolve()
    folder = (folder or Path.cwd()).resolve()
    if around := marker.enclosing(str(folder)):
        return Path(around)
    project, bound = project_of(folder), _bindings()
    if str(project) in bound["vaults"]:
        return config.home() / bound["vaults"][str(project)]
    inherited = _named_after(folder, bound["owners"])
    return inherited if inherited.is_dir() else _named_after(project, bound["owners"])


def project_of(folder: Path) -> Path:
    """The main work tree of the repository around `folder`; outside git, the folder itself."""
    for candidate in (folder, *folder.parents):
        marker = candidate / ".git"
        if marker.is_dir():
            return candidate
        if marker.is_file():
            private = candidate / os.fsdecode(marker.read_bytes()).removeprefix("gitdir:").strip()
            if not (private / "commondir").is_file():
                return candidate
            common = (private / os.fsdecode((private / "commondir").read_bytes()).strip()).resolve()
            return common.parent if common.name == ".git" else common
    return folder


def is_projects_own(vault: Path) -> bool:
    return vault == _named_after(project_of(Path.cwd().resolve()), _bindings()["owners"])


def bind(vault: Path, chosen: bool = True) -> None:
    """Make `vault` the current project's vault. Its own, unless `chosen`, only has its name reserved."""
    from filelock import FileLock

    project = project_of(Path.cwd().resolve())
    config.home().mkdir(parents=True, exist_ok=True)
    with FileLock(config.home() / ".projects.lock"):
        bound = _bindings()
        if chosen:
            # By name where it lies in the home, so that the home can move.
            bound["vaults"][str(project)] = vault.name if vault.parent == config.home() else str(vault)
        if is_projects_own(vault):
            bound["owners"][vault.name] = str(project)
        files.replace(config.home() / "projects.json", json.dumps(bound, indent=1, sort_keys=True).encode())


def _bindings() -> dict[str, dict[str, str]]:
    """`vaults` maps a project to its vault; `owners`, a folder under the home to the project it is named for."""
    file = config.home() / "projects.json"
    try:
        stored = json.loads(file.read_bytes()) if file.exists() else {}
        return {table: dict(stored.get(table, {})) for table in ("vaults", "owners")}
    except (ValueError, TypeError, AttributeError) as error:
        raise UsageError(f"{file} is damaged ({error}). Repair or delete it, then run `vaultkit use DIR`.") from None


def _named_after(folder: Path, owners: dict[str, str]) -> Path:
    name = re.sub(r"[/\\:]" if os.name == "nt" else "/", "-", str(folder))
    # `/a/b-c` and `/a-b/c` have one name; whichever comes second gets a suffix.
    if owners.get(name, str(folder)) != str(folder) or len(os.fsencode(name)) > 255:
        name = f"{name[-60:]}-{short_hash(str(folder))}"
    return config.home() / name
