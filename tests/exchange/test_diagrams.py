"""GraphML and Mermaid, and the two commands."""

import json

import networkx as nx
import pytest
from support import page

from vaultkit import ops

TITLE = '"] --> <b>&amp; `é` %%{x}'


@pytest.fixture
def linked(vault):
    vault.apply(page("concepts/a", title=TITLE, related=[{"page": "end", "rel": "part_of"}]), page("concepts/end"))
    return vault


def test_graphml_reads_back(linked):
    linked.write("wiki/concepts/end.md", "# Bell\x07 rings\n")
    graph = nx.parse_graphml(ops.export_vault("graphml", vault=linked.root).text)
    assert dict(graph.nodes(data="label")) == {"wiki/concepts/a": TITLE, "wiki/concepts/end": "Bell rings"}
    assert list(graph.edges(data="rel")) == [("wiki/concepts/a", "wiki/concepts/end", "part_of")]


def test_in_mermaid_a_title_stays_text(linked):
    assert ops.export_vault("mermaid", vault=linked.root).text == (
        "flowchart LR\n"
        '    n0["#34;#93; #45;#45;#62; #60;b#62;#38;amp#59; #96;é#96; #37;#37;#123;x#125;"]\n'
        '    n1["End"]\n'
        '    n0 -->|"part_of"| n1\n'
    )


def test_the_commands(linked, tmp_path):
    file = tmp_path / "graph.json"
    assert linked.run("export", "mindgap", "--out", file).stdout == f"Wrote 2 pages to {file}.\n"
    assert json.loads(linked.run("export", "mindgap").stdout) == json.loads(file.read_bytes())
    file.write_bytes(b'{"nodes": [{"title": "New one"}]}')
    assert linked.json("import", "mindgap", file)["created"] == ["wiki/concepts/new-one"]
