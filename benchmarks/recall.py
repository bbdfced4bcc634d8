"""Recall@5 with each signal in turn switched off, and how often a question gets no answer.

Usage: recall.py FOLDER...   Each folder holds vaults, and each vault a questions.jsonl of `question` and `pages`.
"""

import json
import os
import statistics
import sys
import tempfile
from pathlib import Path

from vaultkit import ops
from vaultkit.search.answer import Request, search
from vaultkit.search.ranking import Weights
from vaultkit.wiki.worktree import WorkTree, with_work_tree

Question = tuple[str, set[str]]
ABLATIONS = {
    "all signals": [],
    "no page score": ["page"],
    "no best passage": ["passage"],
    "no title and aliases": ["names"],
    "no title named in the question": ["named"],
    "no index line": ["index_line"],
    "no dates": ["date"],
    "no links": ["link"],
    "no backlinks": ["backlink"],
}


def load(folder: Path) -> dict[Path, list[Question]]:
    rows = {file.parent.resolve(): file.read_bytes().splitlines() for file in sorted(folder.rglob("questions.jsonl"))}
    return {root: [(q["question"], set(q["pages"])) for q in map(json.loads, lines)] for root, lines in rows.items()}


def recall(vaults: dict[Path, list[Question]], weights: Weights) -> float:
    def shares(tree: WorkTree) -> list[float]:
        results = (
            (search(tree, tree.cache, Request(text, weights=weights)), right) for text, right in vaults[tree.root]
        )
        return [len(right & {hit.page for hit in result.hits[:5]}) / len(right) for result, right in results]

    return 100 * statistics.mean(share for root in vaults for share in with_work_tree(root, shares))


def replies(vaults: dict[Path, list[Question]]) -> tuple[float, float]:
    """The share of 2,000-token replies that hold a right page, and the share that say "no match"."""
    asked = [(ops.query(text, budget=2000, vault=root).hits, right) for root in vaults for text, right in vaults[root]]
    found = statistics.mean(any(hit.page in right for hit in hits) for hits, right in asked)
    return 100 * found, 100 * statistics.mean(not hits for hits, _ in asked)


def main(folders: list[Path]) -> None:
    sets = {folder.name: load(folder) for folder in folders}

    def row(label: str, figures: list[float]) -> None:
        print(f"| {label} | {' | '.join(f'{figure:.1f}' for figure in figures)} |", flush=True)

    print(f"| Recall@5 | {' | '.join(sets)} |\n|---{'|---' * len(sets)}|")
    for label, off in ABLATIONS.items():
        row(label, [recall(vaults, Weights(**dict.fromkeys(off, 0.0))) for vaults in sets.values()])
    found, silent = zip(*map(replies, sets.values()), strict=True)
    print(f"\n| Share of questions | {' | '.join(sets)} |\n|---{'|---' * len(sets)}|")
    row("a right page within a 2,000-token reply", list(found))
    row('"no match", wrongly', list(silent))
    if len(sets) > 1:
        every = [question for vaults in sets.values() for questions in vaults.values() for question in questions]
        firsts = [(next(iter(vaults)), [q for each in vaults.values() for q in each]) for vaults in sets.values()]
        row(
            '"no match", for the other sets\' questions',
            [replies({root: [q for q in every if q not in own]})[1] for root, own in firsts],
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["VAULTKIT_CACHE"] = scratch
        main([Path(argument) for argument in sys.argv[1:]])
