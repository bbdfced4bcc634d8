"""The pages and their links as a NetworkX graph, built when asked for. The index and log are never in it."""

import networkx as nx

from vaultkit.wiki.snapshot import Snapshot


def build(snapshot: Snapshot) -> "nx.DiGraph[str]":
    """Nodes are page paths, with `title` and `kind`. An edge's `rels` lists the relations it stands for."""
    graph: nx.DiGraph[str] = nx.DiGraph()
    pages = list(snapshot.pages())
    graph.add_nodes_from((page.path, {"title": page.title, "kind": snapshot.layout.kind(page)}) for page in pages)
    for page in pages:
        rels: dict[str, list[str]] = {}
        for link in page.links:
            target = snapshot.target(link, page.path)
            if target and target != page.path and target in graph:
                named = rels.setdefault(target, [])
                if link.rel and link.style == "wiki" and link.rel not in named:
                    named.append(link.rel)
        graph.add_edges_from((page.path, target, {"rels": named}) for target, named in rels.items())
    return graph
