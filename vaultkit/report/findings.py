"""Lint's findings as text, Markdown and GitHub annotations."""

import itertools
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from vaultkit.report.results import spent
from vaultkit.text.names import counted, one_line

if TYPE_CHECKING:
    from vaultkit import ops

_SHOWN = 10


def health(result: "ops.LintResult") -> str:
    counts = result.counts
    tally = f"{counted(counts['error'], 'error')}, {counted(counts['warn'], 'warning')}, {counts['info']:,} info"
    dismissed = f", {result.ignored:,} dismissed" if result.ignored else ""
    return f"Health: {result.health}% of {counted(result.pages, 'page')} have no error or warning. {tally}{dismissed}."


def text(result: "ops.LintResult", everything: bool = False) -> str:
    lines = []
    for heading, findings in _groups(result):
        shown = findings if everything else findings[:_SHOWN]
        lines += [heading, *(f"  {f.id}  {_place(f)}\n    {_said(f)}" for f in shown)]
        if len(findings) > len(shown):
            lines.append(
                f"  … and {len(findings) - len(shown):,} more; lint with the check {findings[0].check} alone lists all."
            )
        lines.append("")
    return "\n".join([*lines, *_verdicts(result), health(result)])


def markdown(result: "ops.LintResult") -> str:
    def cell(said: str) -> str:
        return re.sub(r"[|<\[]", r"\\\g<0>", said)

    lines = [f"**{health(result)}**"]
    for heading, findings in _groups(result):
        lines += ["", f"### {heading}", "", "| ID | Where | Finding |", "|---|---|---|"]
        lines += [f"| {f.id} | {cell(_place(f))} | {cell(_said(f))} |" for f in findings]
    return "\n".join([*lines, *(f"\n{cell(verdict)}" for verdict in _verdicts(result))])


def github(result: "ops.LintResult") -> str:
    def escaped(said: str, marks: str) -> str:
        return re.sub(f"[%\r\n{marks}]", lambda found: f"%{ord(found[0]):02X}", said)

    # GitHub wants paths from the top of the checkout, where a workflow runs.
    top = Path(os.environ.get("GITHUB_WORKSPACE") or Path.cwd()).resolve()
    folder = result.vault.relative_to(top) if result.vault.is_relative_to(top) else Path()
    levels = {"error": "error", "warn": "warning", "info": "notice"}
    lines = [
        f"::{levels[f.severity]} file={escaped((folder / f.file).as_posix(), ':,')},line={f.line or 1},"
        f"title={f.id}::{escaped(_said(f), '')}"
        for f in result.issues
    ]
    return "\n".join([*lines, *(f"::notice::{escaped(each, '')}" for each in _verdicts(result)), health(result)])


def _verdicts(result: "ops.LintResult") -> list[str]:
    lines = [
        f"The model finds {each.id} {'real' if each.real else 'a false alarm'}: {one_line(each.reason)}"
        for each in result.judgements
    ]
    if lines and (left := sum(finding.candidate for finding in result.issues) - len(lines)):
        lines.append(f"Not judged: {counted(left, 'candidate')}.")
    return [*lines, *spent(result.usage)]


def _groups(result: "ops.LintResult") -> "Iterator[tuple[str, list[ops.Finding]]]":
    for (severity, check), group in itertools.groupby(result.issues, lambda f: (f.severity, f.check)):
        findings = list(group)
        fixable = sum(bool(finding.fix) for finding in findings)
        yield (
            f"{check} ({severity}): {len(findings):,}" + f", {fixable:,} with a mechanical fix" * bool(fixable),
            findings,
        )


def _place(finding: "ops.Finding") -> str:
    return finding.file + (f":{finding.line}" if finding.line else "")


def _said(finding: "ops.Finding") -> str:
    advice = f" Fix: {finding.fix}." if finding.fix else f" {finding.hint}" if finding.hint else ""
    return one_line("(candidate) " * finding.candidate + f"{finding.message}.{advice}")
