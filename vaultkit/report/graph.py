"""Answers about the graph as text, each with its reason."""

from typing import TYPE_CHECKING

from vaultkit.insight.nearby import worded
from vaultkit.text.names import counted, shorten

if TYPE_CHECKING:
    from vaultkit import ops

_SHOWN = 20


def _section(heading: str, lines: list[str]) -> list[str]:
    more = [f"  … and {len(lines) - _SHOWN:,} more"] * (len(lines) > _SHOWN)
    return [f"{heading}: {len(lines):,}", *(f"  {line}" for line in lines[:_SHOWN]), *more]


def related(result: "ops.Related") -> str:
    lines = [f"{each.score:.2f} {each.page}\n     {each.reason}" for each in result.related]
    return "\n".join(lines) or f"Nothing is linked with {result.page} in that way."


def connection(result: "ops.Connection") -> str:
    if not result.connected:
        return "No path: no chain of links joins the two."
    return "\n".join(f"{worded(step)} (line {step.line})" for step in result.steps) or "They are the same page."


def impact(result: "ops.Impact") -> str:
    groups = {
        "Claims that lose their only evidence": result.unsupported,
        "Links that break": result.broken,
        "Pages that become orphans": result.orphaned,
        "Pages that are cut off": result.cut_off,
    }
    lines = [f"Without {', '.join(result.pages)}:"]
    for heading, effects in groups.items():
        lines += _section(
            heading, [f"{e.page}{f':{e.line}' if e.line else ''}: {shorten(e.reason, 200)}" for e in effects]
        )
    return "\n".join(lines)


def clusters(result: "ops.Clusters") -> str:
    lines = []
    for each in result.clusters[:_SHOWN]:
        lines += [f"{each.name}: {counted(len(each.pages), 'page')}; {each.reason}", f"  hubs: {', '.join(each.hubs)}"]
        lines += [f"  bridges: {', '.join(each.bridges)}"] * bool(each.bridges)
    lines += [f"… and {len(result.clusters) - _SHOWN:,} smaller ones"] * (len(result.clusters) > _SHOWN)
    return "\n".join(lines) or "No page links to another."


def suggestions(result: "ops.Suggestions") -> str:
    lines = [f"{each.score:.1f} {each.page} → {each.target}\n    {each.reason}" for each in result.suggestions]
    return "\n".join(lines) or "No link seems to be missing."


def activity(result: "ops.Activity") -> str:
    groups = {"Pages changing faster than their norm": result.pages, "Sources that are contradicted": result.sources}
    return "\n".join(
        line for name, found in groups.items() for line in _section(name, [f"{s.page}: {s.reason}" for s in found])
    )
