"""A vault as the first release wrote it, using every feature. Never regenerate it: it stands for users' vaults."""

import json
from pathlib import Path

import pytest
from support import Vault, git, page

from vaultkit import ops

STORED = Path(__file__).with_name("format-1")


@pytest.fixture
def old(tmp_path):
    git(tmp_path, "clone", STORED.with_suffix(".bundle"), "old")
    return Vault(tmp_path.resolve() / "old")


def test_the_folder_shows_what_the_bundle_holds(old):
    assert old.files() == Vault(STORED).files()


def test_it_opens_whole_and_unchanged(old):
    at = {"vault": old.root}
    status, lint = ops.status(**at).vaults[0], ops.lint(**at)

    once = dict.fromkeys(["belief", "decision", "loop", "memory", "synthesis"], 1)
    assert (status.kinds, status.claims) == ({"source": 13, "concept": 6, "entity": 2, **once}, 17)
    assert status.unfiled == [] and "wiki/sources/incident" in status.drafts
    assert [each.id for each in lint.issues if each.severity != "info"] == [
        "CONTRADICTION-0b983facd5",
        "CONTRADICTION-9ed9851099",
    ]
    assert lint.ignored == 1
    assert ops.show("Image store", **at).page == "wiki/concepts/thumbnail-cache"
    assert ops.show("By hand", **at).links == ["wiki/sources/cache-design", "wiki/entities/sqlite"]
    assert [ops.query(words, **at).hits[0].page for words in ("缓存", "Größe")] == [
        "wiki/concepts/缓存",
        "wiki/sources/notiz",
    ]
    assert ops.beliefs(**at).beliefs[0].confidence == 0.7
    assert ops.list_loops(**at).loops[0].next_run == "caching-2"
    assert "Odd ID" in [node["id"] for node in json.loads(ops.export_vault("mindgap", **at).text)["nodes"]]
    assert ops.consolidate(**at).op is None
    assert old.files() == Vault(STORED).files()


def test_its_history_still_reads(old):
    at = {"vault": old.root}
    log = ops.log(limit=None, **at)
    assert (len(log.operations), len(log.undone)) == (31, 1)
    assert [each.action for each in ops.log(run="caching-1", mode="auto", by="loop:caching", **at).operations] == [
        "apply"
    ]
    claims = ops.blame("eviction", **at).claims
    assert all(claim.op for claim in claims) and "p2" in [claim.anchor for claim in claims]
    assert ops.blame("timeout", **at).claims[0].standing == "superseded"
    assert ops.show("sqlite", as_of="release", **at).text == old.read("wiki/entities/sqlite.md")


def test_it_can_be_written_to_and_its_old_operations_undone(old):
    (report,) = [each for each in ops.log(limit=None, vault=old.root).operations if each.title == "Field report"]
    old.ingest(
        "Later", "It still works.", page("concepts/later", claims=[{"text": "It works.", "quote": "still works"}])
    )

    ops.undo([report.op], vault=old.root)

    assert "Nightly crawls" not in old.read("wiki/concepts/eviction.md")
    assert old.errors() == []
