from vaultkit.wiki import graph
from vaultkit.wiki.worktree import with_work_tree


def test_the_graph_holds_pages_and_their_relations_only(folder):
    folder.write("wiki/index.md", "[[a]] [[b]] [[c]]")
    folder.write("wiki/concepts/a.md", "# A\n\n[[a]] [[gone]] [[index]] [[b]]\n\n- depends_on:: [[b]]\n")
    folder.write("wiki/b.md", "[A](concepts/a.md)")
    folder.write("wiki/c.md", "`[[a]]`")
    built = with_work_tree(folder.root, graph.build)
    a, b = "wiki/concepts/a.md", "wiki/b.md"
    assert set(built) == {a, b, "wiki/c.md"}
    assert built.nodes[a] == {"title": "A", "kind": "concept"}
    assert sorted(built.edges(data="rels")) == [(b, a, []), (a, b, ["depends_on"])]
