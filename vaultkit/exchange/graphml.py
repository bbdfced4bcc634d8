"""GraphML, for Gephi, yEd and Cytoscape."""

import io

import networkx as nx

from vaultkit.text.names import one_line, page_name
from vaultkit.wiki import graph
from vaultkit.wiki.snapshot import Snapshot


def dump(snapshot: Snapshot) -> str:
    pages = graph.build(snapshot)
    shown: nx.DiGraph[str] = nx.DiGraph()
    # XML has no way to write a control character.
    names = {path: one_line(page_name(path)) for path in pages}
    for path, node in pages.nodes(data=True):
        page = snapshot.page(path)
        values = {"label": node["title"], "kind": node["kind"], "summary": page.summary, "tags": " ".join(page.tags)}
        shown.add_node(names[path], **{key: one_line(value) for key, value in values.items()})
    for origin, target, edge in pages.edges(data=True):
        shown.add_edge(names[origin], names[target], rel=" ".join(edge["rels"]))
    written = io.BytesIO()
    nx.write_graphml_xml(shown, written, named_key_ids=True)
    return written.getvalue().decode().rstrip() + "\n"
