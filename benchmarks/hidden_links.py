"""Hide a tenth of a vault's links, and count how many `suggest` finds in a page's top ten, beside ranking by degree.

It also checks `impact` against really removing pages. Usage: hidden_links.py VAULT...
"""

import os
import random
import shutil
import sys
import tempfile
from collections import Counter
from pathlib import Path

from vaultkit import ops
from vaultkit.insight.suggest import Suggester
from vaultkit.text.lines import splice_all
from vaultkit.text.names import page_name
from vaultkit.wiki.worktree import WorkTree, with_work_tree


def hide(tree: WorkTree, keep_words: bool) -> set[tuple[str, str]]:
    pairs = [(path, target) for path in tree.page_paths for target in tree.linked_pages(path)]
    hidden = set(random.Random(1).sample(pairs, len(pairs) // 10))
    for path in {path for path, _ in hidden}:
        links = [each for each in tree.page(path).links if (path, tree.target(each, path)) in hidden]
        # Of a Markdown link, the span is the address alone.
        words = (
            (each.label or each.target.rpartition("/")[2]) * (keep_words and each.style == "wiki") for each in links
        )
        edits = [(each.start, each.end, said) for each, said in zip(links, words, strict=True)]
        (tree.root / path).write_bytes(splice_all(tree.text(path), edits).encode())
    return hidden


def found(tree: WorkTree, hidden: set[tuple[str, str]]) -> tuple[int, int]:
    suggester, ours, by_degree = Suggester(tree), 0, 0
    famous = [path for path, _ in Counter({path: len(near) for path, near in suggester.near.items()}).most_common()]
    for origin in {origin for origin, _ in hidden}:
        ours += sum((origin, f"{each.target}.md") in hidden for each in suggester.suggest(origin, 10))
        others = [path for path in famous if path != origin and path not in suggester.links[origin]]
        by_degree += sum((origin, path) in hidden for path in others[:10])
    return ours, by_degree


def impact_agrees(root: Path, count: int) -> int:
    def findings() -> set[tuple[str, str, str]]:
        issues = ops.lint(checks=["BROKEN-LINK", "ORPHAN"], vault=root).issues
        return {(each.check, each.page, each.subject) for each in issues if each.severity != "warn"}

    before, agreed = findings(), 0
    for path in random.Random(1).sample(with_work_tree(root, lambda tree: tree.page_paths), count):
        impact, data = ops.impact([path], vault=root), (root / path).read_bytes()
        (root / path).unlink()
        real = {(check, page) for check, page, _ in findings() - before if page != page_name(path)}
        (root / path).write_bytes(data)
        agreed += real == {("BROKEN-LINK", e.page) for e in impact.broken} | {
            ("ORPHAN", e.page) for e in impact.orphaned
        }
    return agreed


def main(scratch: Path, vaults: list[Path]) -> None:
    print("| Vault | A hidden link leaves | Hidden | `suggest` finds | Degree finds |\n|---|---|---|---|---|")
    for vault in vaults:
        for keep_words in (True, False):
            root = shutil.copytree(vault, scratch / f"{vault.name}-{keep_words}", ignore=shutil.ignore_patterns(".git"))
            hidden = with_work_tree(root, lambda tree, keep=keep_words: hide(tree, keep))
            ours, by_degree = with_work_tree(root, lambda tree, hidden=hidden: found(tree, hidden))
            print(
                f"| {vault.name} | {'its words' if keep_words else 'nothing'} | {len(hidden)} | {ours} | {by_degree} |"
            )
    for vault in vaults:
        agreed = impact_agrees(shutil.copytree(vault, scratch / vault.name), 30)
        print(f"{vault.name}: impact agrees with lint for {agreed} of 30 pages")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ["VAULTKIT_CACHE"] = os.path.join(folder, "cache")
        main(Path(folder).resolve(), [Path(argument) for argument in sys.argv[1:]])
