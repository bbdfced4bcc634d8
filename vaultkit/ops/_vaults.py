"""Finding, binding and reindexing vaults."""

from dataclasses import dataclass
from pathlib import Path

from vaultkit.errors import NoVault
from vaultkit.store import files, locate
from vaultkit.wiki.schema import SCHEMA
from vaultkit.wiki.worktree import Progress, with_work_tree


@dataclass(frozen=True)
class Vault:
    vault: Path


def global_vault() -> Path:
    """The folder to pass as `vault` for the machine-wide vault. It need not exist yet."""
    return locate.global_vault()


def path(*, vault: str | Path | None = None) -> Vault:
    """The vault's folder."""
    return Vault(locate.existing(vault))


def use(folder: str | Path) -> Vault:
    """Bind the current project to a vault."""
    root = locate.existing(folder)
    locate.bind(root)
    return Vault(root)


def schema(*, vault: str | Path | None = None) -> str:
    """The text of SCHEMA.md."""
    root = locate.existing(vault)
    data = files.read(root, SCHEMA)
    if data is None:
        raise NoVault(f"{root} has no SCHEMA.md. Adopt it with `vaultkit init {root}`; no note changes.")
    return data.decode("utf-8-sig", errors="replace")


def reindex(*, vault: str | Path | None = None, progress: Progress | None = None) -> int:
    """Rebuild the cache from the files. Returns the number of pages."""
    return with_work_tree(locate.existing(vault), lambda tree: len(tree.page_paths), progress, rebuild=True)
