"""What the agent believes about its user, as pages that the user can read and correct."""

import contextlib
from dataclasses import dataclass, field
from typing import Any

from pydantic import BaseModel, Field

from vaultkit.change import apply
from vaultkit.change.changeset import Claim, PageChange
from vaultkit.change.plan import Plan
from vaultkit.garden import logs
from vaultkit.garden.model import Model, as_data
from vaultkit.store.git import Repository
from vaultkit.text import inline
from vaultkit.text.names import counted, last_name, one_line, page_name, short_hash, shorten, slug
from vaultkit.text.quotes import Quotable
from vaultkit.text.sentences import pieces
from vaultkit.wiki import history
from vaultkit.wiki.page import Page
from vaultkit.wiki.parse import parse
from vaultkit.wiki.snapshot import Snapshot
from vaultkit.wiki.worktree import WorkTree

WEIGHED = ".vaultkit/weighed.jsonl"
FOR, AGAINST = "Evidence for", "Evidence against"
_SOURCES_A_PASS = 30
_INSTRUCTIONS = """You keep a short list of beliefs about one user: lasting preferences, habits, goals and skills.
From the text, report evidence for or against the present beliefs, and any new belief that it clearly shows. For a
present belief, give its `name`; for a new one, a short name of your own. `quote` is the text's exact words.
`confidence` is how sure the belief is now, from 0 to 1. Report nothing for routine events."""


class Observation(BaseModel):
    name: str
    belief: str = Field(description="One sentence about the user")
    category: str = Field(description="preference, habit, goal, skill or value")
    quote: str
    supports: bool
    confidence: float = Field(ge=0, le=1)


class Observations(BaseModel):
    observations: list[Observation]


@dataclass(frozen=True)
class Belief:
    """`history` has each confidence that git remembers, oldest first, with its date."""

    page: str
    belief: str
    category: str
    confidence: float | None
    evidence_for: list[str]
    evidence_against: list[str]
    history: list[tuple[str, float]]


@dataclass(frozen=True)
class Drift:
    """One piece of evidence and what it does. `was` is None for a new belief."""

    page: str
    belief: str
    category: str
    was: float | None
    confidence: float
    supports: bool
    quote: str
    source: str


@dataclass
class Proposal:
    drift: list[Drift] = field(default_factory=list)
    weighed: list[str] = field(default_factory=list)
    dropped: list[str] = field(default_factory=list)


def belief_pages(snapshot: Snapshot) -> list[Page]:
    return [page for page in snapshot.pages() if snapshot.layout.kind(page) == "belief" and page.status != "retired"]


def beliefs(snapshot: Snapshot, repository: Repository | None) -> list[Belief]:
    def under(page: Page, heading: str) -> list[str]:
        return [inline.plain(item.words) for item in page.items if heading.lower() in item.headings]

    return [
        Belief(
            page.name,
            page.title,
            page.field("category"),
            _confidence(page),
            under(page, FOR),
            under(page, AGAINST),
            _history(repository, page.path),
        )
        for page in belief_pages(snapshot)
    ]


def propose(tree: WorkTree, model: Model) -> Proposal:
    """Weigh the logs and conversations not weighed yet. The result is kept: what is applied is what was shown."""
    done, held = tree.records(WEIGHED), belief_pages(tree)
    talks = [
        logs.log_of(tree, p) for p in tree.pages() if p.field("sourceType") == "transcript" and p.status != "superseded"
    ]
    fresh = [log for log in sorted({*logs.filed_logs(tree), *talks}) if short_hash(log.text) not in done][
        :_SOURCES_A_PASS
    ]
    key = short_hash(*(log.path + log.text for log in fresh), *(page.path + tree.hash(page.path) for page in held))
    kept = tree.memo("drift")
    if kept and kept["key"] == key:
        return Proposal([Drift(**each) for each in kept["drift"]], kept["weighed"], kept["dropped"])
    proposal = Proposal(weighed=[short_hash(log.text) for log in fresh])
    present = {last_name(page.path): (page.name, page.title, _confidence(page)) for page in held}
    for log in fresh:
        text = Quotable(log.text)
        for part in pieces(log.text, 12_000):
            listed = "\n".join(f"- {name} ({sure}): {said}" for name, (_, said, sure) in present.items()) or "None yet."
            prompt = f"Present beliefs:\n{as_data(listed)}\n\nText of {log.day}:\n{as_data(part)}"
            for seen in model.ask(Observations, _INSTRUCTIONS, prompt).observations:
                name = last_name(seen.name) if last_name(seen.name) in present else slug(seen.name)
                if not text.find(seen.quote) or not one_line(seen.belief):
                    proposal.dropped.append(f'"{shorten(seen.belief, 80)}": its quote is not in {page_name(log.path)}')
                    continue
                page, said, was = present.get(name) or (
                    tree.layout.folder_of("belief") + name,
                    one_line(seen.belief),
                    None,
                )
                sure = round(seen.confidence, 2)
                proposal.drift.append(
                    Drift(page, said, slug(seen.category), was, sure, seen.supports, seen.quote, page_name(log.path))
                )
                present[name] = (page, said, sure)
    tree.keep("drift", {**vars(proposal), "key": key, "drift": [vars(each) for each in proposal.drift]})
    return proposal


def apply_proposal(plan: Plan, proposal: Proposal) -> None:
    for each in proposal.drift:
        words = inline.as_literal(inline.plain(each.quote))
        evidence = Claim(text=words, quote=each.quote, source=each.source, heading=FOR if each.supports else AGAINST)
        change: dict[str, Any] = {"fields": {"confidence": each.confidence}, "was": {"confidence": each.was}}
        if f"{each.page}.md" not in plan.paths:
            change = {
                "title": each.belief,
                "summary": each.belief,
                "fields": {"category": each.category, **change["fields"]},
            }
        apply.apply_pages(plan, [PageChange(page=each.page, claims=[evidence], **change)])
    plan.record(WEIGHED, {name: {} for name in proposal.weighed})
    plan.title = counted(len({each.page for each in proposal.drift}), "belief")


def _confidence(page: Page) -> float | None:
    with contextlib.suppress(ValueError):
        return float(page.field("confidence").replace(",", "."))
    return None


def _history(repository: Repository | None, path: str) -> list[tuple[str, float]]:
    if not repository:
        return []
    operations = history.operations(repository, "--reverse", paths=[path])
    steps: list[tuple[str, float]] = []
    for operation, data in zip(
        operations, repository.blobs(f"{each.commit}:./{path}" for each in operations), strict=True
    ):
        sure = _confidence(parse(path, data or b"")[0])
        if sure is not None and (not steps or steps[-1][1] != sure):
            steps.append((operation.date[:10], sure))
    return steps
