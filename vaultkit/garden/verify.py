"""Check a text against the vault, sentence by sentence. Likeness alone never makes a sentence supported."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

from pydantic import BaseModel, Field

from vaultkit.garden.model import Model, as_data
from vaultkit.search.answer import Request, search
from vaultkit.text import claims, inline
from vaultkit.text.assertions import Assertion, assertion
from vaultkit.text.quotes import Quotable, on_one_line
from vaultkit.text.sentences import sentences
from vaultkit.wiki.worktree import WorkTree

_SHOWN = 3
# The share of a sentence's words that a passage must hold to be about the same thing, and to be of interest.
_SAME, _NEAR = 0.75, 0.5
_INSTRUCTIONS = """Judge a sentence by the evidence alone, not by what you know. `supported` only if the evidence states
it or plainly implies it; `differs` if the evidence says otherwise; else `related`. Quote the words that decide it."""


class Opinion(BaseModel):
    quote: str = Field(description="Exact words from the evidence")
    verdict: Literal["supported", "differs", "related"]


@dataclass(frozen=True)
class Evidence:
    page: str
    file: str
    line: int
    text: str


@dataclass(frozen=True)
class Sentence:
    """`verdict` is `supported`, `differs`, `related` or `unknown`."""

    text: str
    verdict: str
    reason: str
    evidence: list[Evidence]


class _Statement(NamedTuple):
    """A sentence in the vault. `doubt` says why it cannot support anything; `share`, how much of ours it holds."""

    evidence: Evidence
    words: str
    doubt: str
    said: Assertion
    share: float


def verify(tree: WorkTree, text: str, model: Model | None) -> list[Sentence]:
    found = (_bare(text[start:end]) for start, end in sentences(text) if not text.startswith(("#", "```"), start))
    return [_check(tree, sentence, model) for sentence in found if re.search(r"\w", sentence)]


def _bare(text: str) -> str:
    return inline.plain(claims.words_of(re.sub(r"^\s*(?:[-*+>]|\d+[.)])\s+", "", on_one_line(text))))


def _form(words: str) -> str:
    return words.casefold().replace("’", "'").rstrip(".。 ")


def _check(tree: WorkTree, sentence: str, model: Model | None) -> Sentence:
    ours = assertion(sentence)
    near = sorted(
        (each for each in _statements(tree, sentence, ours) if each.share >= _NEAR), key=lambda each: -each.share
    )

    def verdict(name: str, reason: str, shown: list[_Statement]) -> Sentence:
        return Sentence(sentence, name, reason, list(dict.fromkeys(each.evidence for each in shown))[:_SHOWN])

    same = [each for each in near if _form(each.words) == _form(sentence)]
    # The source of a claim still says it after the claim was contradicted or superseded.
    quoting = [each for each in near if each.doubt and (each in same or _quotes(each, sentence))]
    if quoting:
        return verdict("differs", f"the vault has this as {quoting[0].doubt}", quoting)
    if same:
        return verdict("supported", "the vault says this word for word", same)
    close = [each for each in near if each.share >= _SAME and not each.doubt]
    agreeing = any(not _difference(ours, each.said) for each in close if each.share == close[0].share)
    if close and not agreeing:
        return verdict("differs", _difference(ours, close[0].said), close)
    if not near:
        return verdict("unknown", "the vault has nothing on this", [])
    if model and (sound := [each for each in near if not each.doubt]):
        shown = "\n\n".join(dict.fromkeys(each.evidence.text for each in sound[:6]))
        opinion = model.ask(Opinion, _INSTRUCTIONS, f"Evidence:\n{as_data(shown)}\n\nSentence:\n{as_data(sentence)}")
        deciding = [each for each in sound if Quotable(each.evidence.text).find(opinion.quote)]
        if deciding and opinion.verdict != "related":
            return verdict(opinion.verdict, f'in the model\'s judgement, by "{on_one_line(opinion.quote)}"', deciding)
    return verdict("related", "the vault speaks of this, in other words", near)


def _quotes(statement: _Statement, sentence: str) -> bool:
    text = Quotable(sentence)
    return any(text.find(inline.unescape(quote)) for quote in re.findall(r'\^\[raw:"(.*?)"\]', statement.evidence.text))


def _difference(ours: Assertion, theirs: Assertion) -> str:
    if ours.negated != theirs.negated:
        return "one of the two is negated"
    if theirs.figures and (extra := [figure for figure in ours.figures if figure not in theirs.figures]):
        return f"it has {', '.join(extra)} where the vault has {', '.join(theirs.figures)}"
    return ""


def _statements(tree: WorkTree, sentence: str, ours: Assertion) -> Iterator[_Statement]:
    wanted = set(ours.frame.split())
    for hit in search(tree, tree.cache, Request(sentence, limit=8)).hits if wanted else ():
        # A claim on a page often leaves its subject to the title.
        subject = set(assertion(hit.title).frame.split())
        for passage in hit.passages:
            evidence, claim = Evidence(hit.page, passage.file, passage.line, passage.text), claims.parse(passage.text)
            doubt = (
                "superseded"
                if claim.superseded
                else "disputed"
                if claim.disputes or "[!conflict]" in passage.text
                else ""
            )
            doubt = doubt or (hit.status if hit.status in ("retired", "superseded") else "")
            own = passage.text[: claim.words_end] if claim.citations or claim.marks else passage.text
            spoken = [(_bare(own[start:end]), doubt) for start, end in sentences(own)]
            spoken += [
                (inline.plain(mark.words), "disputed" if mark.kind == claims.CONTRADICTED else "superseded")
                for mark in claim.marks
                if mark.kind != claims.SUPERSEDED
            ]
            for words, its_doubt in spoken:
                said = assertion(words)
                held = wanted & set(said.frame.split())
                share = len(held | (wanted & subject)) / len(wanted) if held else 0
                yield _Statement(evidence, words, its_doubt, said, share)
