"""The log, blame, syncs and archives as text."""

from typing import TYPE_CHECKING

from vaultkit.report import results
from vaultkit.text.names import counted

if TYPE_CHECKING:
    from vaultkit import ops


def log(result: "ops.Log") -> str:
    lines = [results.operation(each) + " (undone)" * (each.op in result.undone) for each in result.operations]
    return "\n".join(lines) or "No operations."


def blame(result: "ops.Blame") -> str:
    lines, last = [], None
    for claim in result.claims:
        if claim.line != last:
            lines.append(f"L{claim.line} {claim.text}" + f" ({claim.standing})" * (claim.standing != "current"))
        last = claim.line
        who = f"{claim.op} {str(claim.date)[:10]} [{claim.mode}, {claim.by}]" if claim.op else "not committed"
        evidence = f'"{claim.quote}"' if claim.quote else claim.anchor or "no quote"
        lines.append(f"    {who}  " + (f"{claim.source}: {evidence}" if claim.source else "no source"))
    return "\n".join(lines) or f"{result.page} has no claims."


def sync(result: "ops.SyncResult") -> str:
    lines = [results.write(result)] if result.files or result.diff is not None else []
    moved = f"{counted(result.pulled, 'commit')} in, {result.pushed:,} out."
    lines.append(moved if result.pulled or result.pushed else "Already in step with the remote.")
    if result.conflicts:
        lines.append(
            f"Both machines changed the same text, and both versions are kept in: {results.some(result.conflicts)}"
        )
    return "\n".join(lines)


def archives(result: "ops.Archives", dry_run: bool = False) -> str:
    parts = [
        f"{each.name}: tag {each.tag}, bundle {each.bundle}\n"
        f"  To get a copy of the vault as it was:\n    {each.restore[0]}\n"
        f"  To put this vault back, as a new commit (run `vaultkit commit` first):\n    {each.restore[1]}"
        for each in result.archives
    ]
    return "\n".join(parts + ["Dry run: nothing was written."] * dry_run) or "No archives."
