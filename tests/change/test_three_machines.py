"""Three clones do random things and sync. They must end as one, with no error and every claim that was not undone.

VAULTKIT_TEST_SEEDS=200 runs more of it.
"""

import os
import random
import re
from dataclasses import dataclass, field

import pytest
from support import Vault, git, page

from vaultkit import ops
from vaultkit.errors import Refused

SEEDS = range(int(os.environ.get("VAULTKIT_TEST_SEEDS", 4)))
TOPICS = ["cache", "queue", "disk", "network", "index-tree"]


@dataclass
class Model:
    """Claims and hand-written notes are numbered. `facts` has the claims of each ingest that stands."""

    random: random.Random
    facts: dict = field(default_factory=dict)
    notes: set = field(default_factory=set)
    count: int = 0

    def number(self):
        self.count += 1
        return self.count

    def concept(self, vault):
        names = [entry.page for entry in ops.list_pages(kind="concept", vault=vault.root).pages]
        return self.random.choice(names) if names else None

    def ingest(self, vault):
        known = {entry.page for entry in ops.list_pages(kind="concept", vault=vault.root).pages}
        names = sorted(
            {f"wiki/concepts/{self.random.choice(TOPICS)}", *self.random.sample(sorted(known), min(2, len(known)))}
        )
        numbers = [self.number() for _ in names]
        changes = [
            {
                **({"page": name} if name in known else page(name)),
                "claims": [{"text": f"Fact{n}x holds.", "quote": f"measured item{n}x"}],
                "related": [{"page": other, "rel": "near"} for other in names if self.random.random() < 0.3],
            }
            for name, n in zip(names, numbers, strict=True)
        ]
        # Few titles, so that machines pick the same name for different sources.
        done = vault.ingest(
            f"Report {self.random.randrange(3)}", " ".join(f"We measured item{n}x." for n in numbers), *changes
        )
        self.facts[done.op] = set(numbers)

    def edit(self, vault):
        if name := self.concept(vault):
            self.notes.add(n := self.number())
            vault.write(
                f"{name}.md", f"{vault.read(f'{name}.md')}\nA note{n}x by hand, near [[{self.concept(vault)}]].\n"
            )

    def rename(self, vault):
        if name := self.concept(vault):
            ops.mv(name, f"renamed-{self.number()}", vault=vault.root)

    def undo(self, vault):
        standing = [each.op for each in ops.log(limit=None, vault=vault.root).operations if each.op in self.facts]
        if standing:
            op = self.random.choice(sorted(standing, key=lambda op: min(self.facts[op])))
            try:
                ops.undo([op], vault=vault.root)
            except Refused as refusal:
                pytest.fail(f"nothing here rewrites text, so no undo may stop: {refusal}")
            del self.facts[op]

    def sync(self, vault):
        ops.sync(vault=vault.root)


@pytest.mark.parametrize("seed", SEEDS)
def test_three_machines_end_as_one(tmp_path, seed):
    git(tmp_path, "init", "--bare", "remote.git")
    remote = str(tmp_path / "remote.git")
    vaults = [Vault(tmp_path.resolve() / name) for name in "abc"]
    for vault in vaults[:2]:
        ops.sync(remote=remote, vault=vault.init().root)
    ops.clone(remote, vault=vaults[2].root)
    model = Model(random.Random(seed))

    steps = [model.ingest, model.edit, model.rename, model.undo, model.sync]
    for step in model.random.choices(steps, [6, 2, 2, 2, 4], k=24):
        step(model.random.choice(vaults))
    for vault in (*vaults, *vaults[:2]):
        model.sync(vault)

    files = vaults[0].files()
    assert vaults[1].files() == files == vaults[2].files()
    assert [vault.git("status", "--porcelain") for vault in vaults] == [""] * 3
    assert vaults[0].errors() == []
    assert vaults[0].lint("STALE-SOURCE") == []
    text = "".join(data.decode() for path, data in files.items() if path.startswith("wiki/concepts/"))
    assert sorted(map(int, re.findall(r"Fact(\d+)x", text))) == sorted(n for each in model.facts.values() for n in each)
    assert sorted(map(int, re.findall(r"note(\d+)x", text))) == sorted(model.notes)
    assert not re.search(r"(?m)^(<<<<<<<|=======|>>>>>>>)", "".join(data.decode() for data in files.values()))
