"""A Mermaid flowchart, for a README or an Obsidian note."""

import re

from vaultkit.text.names import one_line
from vaultkit.wiki import graph
from vaultkit.wiki.snapshot import Snapshot


def dump(snapshot: Snapshot) -> str:
    pages = graph.build(snapshot)
    ids = {path: f"n{number}" for number, path in enumerate(pages)}
    lines = [f"{ids[path]}[{_label(node['title'])}]" for path, node in pages.nodes(data=True)]
    for origin, target, edge in pages.edges(data=True):
        label = f"|{_label(', '.join(edge['rels']))}|" if edge["rels"] else ""
        lines.append(f"{ids[origin]} -->{label} {ids[target]}")
    return "flowchart LR\n" + "".join(f"    {line}\n" for line in lines)


def _label(text: str) -> str:
    """Mermaid reads a label as Markdown and HTML, and looks for its own directives in it, so marks go in as codes."""
    marks = r"(?<![^\W_])[_-]|_(?![^\W_])|(?<=\d)\.(?= |$)|[!-+/:-@\[-^`{-~]"
    return '"' + (re.sub(marks, lambda mark: f"#{ord(mark[0])};", one_line(text)) or " ") + '"'
