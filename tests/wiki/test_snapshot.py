import pytest

from vaultkit.errors import NotFound
from vaultkit.wiki.snapshot import Overlay
from vaultkit.wiki.worktree import with_work_tree

KV = "wiki/concepts/kv-cache.md"


@pytest.fixture
def look(folder):
    folder.write(KV, "---\ntitle: The store\naliases: [Key-value cache]\n---\n")
    folder.write("wiki/a/twin.md", "[[kv-cache]]")
    folder.write("wiki/b/twin.md", "Text")
    return lambda use: with_work_tree(folder.root, use)


@pytest.mark.parametrize(
    "name", [KV, "concepts/kv-cache", "KV Cache", "the store", "key value cache", "[[kv-cache|x]]"]
)
def test_a_page_is_found_by_path_name_title_or_alias(look, name):
    assert look(lambda tree: tree.require(name)) == KV


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("twin", "names 2 pages"),
        ("kv-cahce", "closest is wiki/concepts/kv-cache"),
        ("../x", "no page"),
        ("", "no page"),
    ],
)
def test_a_name_for_no_single_page_is_explained(look, name, message):
    with pytest.raises(NotFound, match=message):
        look(lambda tree: tree.require(name))


def test_an_overlay_shows_a_planned_change_and_leaves_its_base(look):
    def check(tree):
        planned = Overlay(tree, {"wiki/new.md": b"# Fresh\n[[kv-cache]]"})
        assert planned.backlinks(KV) == ["wiki/a/twin.md", "wiki/new.md"]
        planned.put("wiki/a/twin.md", None)
        planned.put("wiki/new.md", b"# Newer\n")
        assert planned.backlinks(KV) == []
        assert (planned.find("twin"), planned.find("Fresh")) == (["wiki/b/twin.md"], [])
        assert tree.backlinks(KV) == ["wiki/a/twin.md"]

    look(check)
