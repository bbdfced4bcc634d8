"""Upkeep and fact checks as text."""

from typing import TYPE_CHECKING

from vaultkit.report import findings, results
from vaultkit.text.names import one_line, shorten

if TYPE_CHECKING:
    from vaultkit import ops


def _joined(lines: list[str], result: "ops.WriteResult | None" = None, usage: "ops.Usage | None" = None) -> str:
    written = [results.write(result)] if result and (result.files or result.diff is not None) else []
    return "\n".join([*lines, *written, *(results.spent(usage) if usage else [])])


def surprise(result: "ops.Surprise") -> str:
    events = sorted(result.events, key=lambda event: -event.score)
    lines = [f"{event.score:.2f}  {event.text}\n      {one_line(event.reason)}" for event in events]
    return _joined([f"Scored by {result.method}.", *(lines or ["The log has no events."])], usage=result.usage)


def consolidation(result: "ops.Consolidation") -> str:
    lines = [f"Promoted, by {result.method}: {each.score:.2f} {each.day} {each.text}" for each in result.promoted]
    lines = lines or ["Nothing new to promote."]
    lines += [f"May be one page: {', '.join(names)}" for names in result.duplicates[:20]]
    lines += [f"Contradiction in {each.page}: {each.message}" for each in result.disputes[:20]]
    return _joined(lines, result, result.usage)


def beliefs(result: "ops.Beliefs") -> str:
    lines = []
    for each in result.beliefs:
        path = " → ".join(f"{sure:g} on {day}" for day, sure in each.history) or str(each.confidence)
        lines.append(f"{each.belief} [[{each.page}]]")
        lines.append(
            f"  {each.category}; {len(each.evidence_for)} for, {len(each.evidence_against)} against; confidence {path}"
        )
    lines = lines or ["No beliefs yet."]
    for drift in result.drift:
        change = f"new at {drift.confidence:g}" if drift.was is None else f"{drift.was:g} → {drift.confidence:g}"
        side = "for" if drift.supports else "against"
        lines.append(f'Drift: {drift.belief} ({change})\n  {side}: "{one_line(drift.quote)}" [[{drift.source}]]')
    lines += [f"Dropped: {each}" for each in result.dropped if not result.files]
    if result.drift and not result.files:
        lines.append("Nothing was changed. `vaultkit garden beliefs --drift --apply` applies this.")
    return _joined(lines, result, result.usage)


def pruning(result: "ops.Pruning") -> str:
    lines = [
        f"Past its half-life of {each.half_life_days} days: {each.page}, {each.age_days} days old, "
        f"linked from {results.some(each.linked_from) or 'no live page'}"
        for each in result.proposed
    ] or ["Nothing to retire."]
    lines += [
        f"Stale: {each.page}; {results.some(each.files, 3)} changed on {each.date} ({each.commit})"
        for each in result.stale
    ]
    if result.proposed and not result.files:
        lines.append("Nothing was changed. `vaultkit garden prune --apply` retires them.")
    return _joined(lines, result)


def sleep(night: "ops.Sleep") -> str:
    steps = {
        "Ingest": night.ingested and results.batch(night.ingested),
        "Consolidate": night.consolidated and consolidation(night.consolidated),
        "Beliefs": night.beliefs and beliefs(night.beliefs),
        "Prune": night.pruning and pruning(night.pruning),
        "Lint": night.lint and findings.health(night.lint),
    }
    failed = {each.source: f"Failed: {each.message}" for each in night.failures}
    parts = [
        f"## {name}\n{text or failed.get(name.lower(), 'Skipped: it needs a model.')}" for name, text in steps.items()
    ]
    return "\n\n".join([*parts, *(f"In all: {line}" for line in results.spent(night.usage))])


def verification(result: "ops.Verification") -> str:
    lines = []
    for sentence in result.sentences:
        lines.append(f"{sentence.verdict}: {sentence.text}\n  {sentence.reason}")
        lines += [f"  {each.file} L{each.line}: {shorten(one_line(each.text), 400)}" for each in sentence.evidence]
    return _joined(lines, usage=result.usage)
