"""Fact checks."""

from dataclasses import dataclass
from pathlib import Path

from vaultkit.errors import UsageError
from vaultkit.garden import model
from vaultkit.garden import verify as checking
from vaultkit.garden.model import Usage
from vaultkit.garden.verify import Sentence
from vaultkit.store import locate
from vaultkit.wiki.worktree import with_work_tree

_MOST_CHARS = 50_000


@dataclass(frozen=True)
class Verification:
    sentences: list[Sentence]
    usage: Usage


def verify(text: str, *, use_model: bool = False, vault: str | Path | None = None) -> Verification:
    """Check each sentence against the vault, with the evidence. Writes nothing."""
    if not text.strip() or len(text) > _MOST_CHARS:
        raise UsageError(f"Give some text to check, up to the limit of {_MOST_CHARS:,} characters.")
    judge = model.required() if use_model else None
    sentences = with_work_tree(locate.existing(vault), lambda tree: checking.verify(tree, text, judge))
    return Verification(sentences, judge.usage if judge else Usage())
