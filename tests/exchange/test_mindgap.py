import json

import pytest
from support import Vault, page

from vaultkit import ops
from vaultkit.errors import Refused


def node(id, type="concept", **more):
    usual = {"title": id.capitalize(), "body": "", "tags": [], "urls": [], "confidence": 1.0, "created_by": "manual"}
    return {"id": id, "type": type, **usual, "created_at": "2026-01-02T03:04:05+00:00", **more}


def edge(src, dst, rel="relates_to", weight=1.0, created_by="manual"):
    return {"src": src, "dst": dst, "rel": rel, "weight": weight, "created_by": created_by}


GRAPH = {
    "nodes": [
        node(
            "kv-cache",
            body="Feeds [[Attention]].",
            tags=["memory"],
            confidence=0.8,
            urls=["https://example.org/a", {"label": "B, c", "url": "https://example.org/b", "kind": "web"}],
        ),
        node("attention", "definition"),
        *(node(f"a-{type}", type) for type in ("software", "repo", "page", "paper", "person", "team", "stub")),
    ],
    "edges": [
        edge("kv-cache", "attention", "mentions", created_by="wiki:manual"),
        edge("kv-cache", "attention", "depends_on", 0.25, "loop:one"),
        edge("a-software", "kv-cache", "implements"),
    ],
}
AWKWARD = {
    "nodes": [
        node("A/b", title=" Two\nlines ", tags=["a b", "#c", "C", ""], confidence=1, updated_at="later"),
        node("a-b", title="[[x]]", body='---\nk: v\n---\r\n[[gone]] [f](f.md) ^[raw:"q"] [[A/b|it]]  \n\n'),
        node("../up", "other", body="# Own\n\n## Related\n- [[a-b]]\n\n```\n[[open", created_by="x) (y"),
        node("index", title="Same", body="\x85\x00 | [[a-b#part]]", confidence=0, urls=["[[u]]"]),
        node("кэш", title="Same", created_at=None),
        {"id": "bare"},
    ],
    "edges": [
        edge("../up", "a-b", "cites", 0.1 + 0.2, "[[me]]"),
        edge("bare", "bare", weight=0),
        edge("кэш", "index", "mentions") | {"created_at": "then"},
        {"src": "A/b", "dst": "bare"},
    ],
}


@pytest.fixture
def bring(vault, tmp_path):
    def run(graph, into=vault):
        (file := tmp_path / "graph.json").write_text(graph if isinstance(graph, str) else json.dumps(graph), "utf-8")
        return ops.import_vault("mindgap", file, vault=into.root)

    return run


def exported(vault):
    return json.loads(ops.export_vault("mindgap", vault=vault.root).text)


def spelled(graph):
    """As text, so that 1 differs from 1.0."""
    return {key: sorted(json.dumps(each, sort_keys=True) for each in items) for key, items in graph.items()}


@pytest.mark.parametrize("graph", [GRAPH, AWKWARD], ids=["usual", "awkward"])
def test_a_round_trip_keeps_everything(vault, bring, graph):
    bring(graph)
    assert spelled(exported(vault)) == spelled(graph)
    assert vault.errors() == [] and vault.lint("SCHEMA-DRIFT") == []
    assert bring(graph).commit is None


def test_the_pages_alone_hold_a_usual_graph(vault, bring):
    bring(GRAPH)
    assert vault.read("wiki/concepts/kv-cache.md").endswith(
        "Feeds [[wiki/concepts/attention|Attention]].\n\n"
        "## Related\n- depends_on:: [[wiki/concepts/attention]] (weight:: 0.25) (by:: loop:one)\n"
    )
    assert ".vaultkit/mindgap.jsonl" not in vault.files()


def test_an_export_follows_later_edits_and_renames(vault, bring):
    bring({"nodes": [node("a", body="Old.  \n", tags=["x y"]), node("b")], "edges": [edge("a", "b", weight=2)]})
    vault.write(
        "wiki/concepts/a.md",
        vault.read("wiki/concepts/a.md").replace("# A\n\nOld.", "# A\n\nNew.").replace(":: 2", ":: 3"),
    )
    ops.mv("b", "c", vault=vault.root)
    assert exported(vault) == {
        "nodes": [node("a", body="New.", tags=["x y"]), node("b")],
        "edges": [edge("a", "b", weight=3)],
    }


@pytest.mark.parametrize(
    ("bad", "reason"),
    [
        (edge("kv-cache", "nowhere"), r"`edges\[3\].dst` is `nowhere`"),
        (edge("kv-cache", "a-repo", weight="heavy"), r"edges\[3\].weight"),
        (edge("kv-cache", "a-repo", "two words"), r"edges\[3\].rel"),
        ({"src": "kv-cache"}, r"edges\[3\].dst"),
        (GRAPH["edges"][2], "2 times"),
    ],
)
def test_one_bad_edge_and_nothing_is_written(vault, bring, bad, reason):
    before = vault.files(), vault.subjects()
    with pytest.raises(Refused, match=reason):
        bring({**GRAPH, "edges": [*GRAPH["edges"], bad]})
    assert (vault.files(), vault.subjects()) == before


@pytest.mark.parametrize("text", ["", '{"nodes": [', "[]", "[" * 9999, '{"nodes": [{"id": "\\ud800"}]}'], ids=range(5))
def test_what_is_no_graph_is_refused(bring, text):
    with pytest.raises(Refused, match=r"graph\.json has 1 problem"):
        bring(text)


def test_an_edge_may_end_at_a_page_of_the_vault(vault, bring):
    vault.apply(page("concepts/old"))
    bring({"nodes": [node("new")], "edges": [edge("old", "new", "defines"), edge("new", "old")]})
    assert exported(vault)["edges"] == [edge("new", "old"), edge("old", "new", "defines")]


def test_a_vault_that_never_saw_mindgap(vault, bring, tmp_path):
    claims, related = [{"text": "It is fast.", "quote": "is fast"}], [{"page": "entities/queue", "rel": "part_of"}]
    tool = page("entities/queue", fields={"entityType": "tool"})
    vault.ingest("Notes", "The queue is fast.", page("concepts/queue", claims=claims, related=related), tool)
    graph = exported(vault)
    types = {each["id"]: each["type"] for each in graph["nodes"]}
    assert types == {"notes": "page", "queue": "concept", "queue-2": "software"}
    assert edge("queue", "queue-2", "part_of") in graph["edges"] and edge("queue", "notes", "cites") in graph["edges"]
    assert bring(graph).created == [] and exported(vault) == graph
    other = Vault(tmp_path / "other").init()
    bring(graph, into=other)
    assert exported(other) == graph and other.errors() == []
