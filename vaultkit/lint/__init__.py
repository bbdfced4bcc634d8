"""The nine checks. Each is a function from a scope to located findings; none changes anything."""

from collections.abc import Callable, Collection, Iterable

from vaultkit.errors import NotFound, UsageError
from vaultkit.lint import (
    broken_link,
    contradiction,
    index_drift,
    missing_page,
    orphan,
    rule_drift,
    schema_drift,
    stale_source,
    uncited_claim,
)
from vaultkit.lint.finding import SEVERITIES, Finding, Scope, finding_id
from vaultkit.wiki import state
from vaultkit.wiki.snapshot import Snapshot
from vaultkit.wiki.worktree import WorkTree

CHECKS: dict[str, Callable[[Scope], Iterable[Finding]]] = {
    "INDEX-DRIFT": index_drift.check,
    "BROKEN-LINK": broken_link.check,
    "STALE-SOURCE": stale_source.check,
    "SCHEMA-DRIFT": schema_drift.check,
    "CONTRADICTION": contradiction.check,
    "ORPHAN": orphan.check,
    "MISSING-PAGE": missing_page.check,
    "UNCITED-CLAIM": uncited_claim.check,
    "RULE-DRIFT": rule_drift.check,
}


def check_names(given: Iterable[str]) -> list[str]:
    names = [name.upper().replace("_", "-") for name in given]
    if unknown := [name for name in names if name not in CHECKS]:
        raise UsageError(f"There is no check {unknown[0]}. The checks are {', '.join(CHECKS)}.")
    return names


def lint(
    snapshot: Snapshot, tree: WorkTree | None, checks: Collection[str] = ()
) -> tuple[list[Finding], list[Finding]]:
    """The whole vault's findings, worst first: those that stand, and those that were dismissed."""
    scope = Scope(snapshot, list(snapshot.pages()), tree=tree)
    findings: dict[str, Finding] = {}
    for name, check in CHECKS.items():
        if not checks or name in checks:
            for finding in check(scope):
                findings.setdefault(finding.id, finding)
    order = list(CHECKS)
    ranked = sorted(
        findings.values(),
        key=lambda f: (SEVERITIES.index(f.severity), order.index(f.check), f.file, f.line or 0, f.id),
    )
    dismissed = _dismissed(scope)
    return [f for f in ranked if f.id not in dismissed], [f for f in ranked if f.id in dismissed]


def select(findings: list[Finding], given: str) -> Finding:
    """The one finding with this ID, or with an ID that starts so."""
    matches = [finding for finding in findings if given and finding.id.upper().startswith(given.upper())]
    if len(matches) > 1:
        raise NotFound(
            f"`{given}` starts {len(matches)} IDs, such as {matches[0].id} and {matches[1].id}. Give more of it."
        )
    if not matches:
        raise NotFound(f"No finding has the ID `{given}`. Run `vaultkit lint` for the current ones.")
    return matches[0]


def _dismissed(scope: Scope) -> set[str]:
    records = scope.snapshot.records(state.IGNORED)
    names = set(records)
    for record in records.values():
        check, file, subject = (str(record.get(key, "")) for key in ("check", "file", "subject"))
        if file not in scope.snapshot.paths:
            names.add(finding_id(check, scope.moved(file), subject))
    return names
