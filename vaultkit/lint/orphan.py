"""ORPHAN: a page that only the index or the log links to."""

from collections.abc import Iterator

from vaultkit.lint.finding import Finding, Scope, found

# These are where reading ends, not where it leads.
_EXEMPT = ("synthesis", "belief", "memory", "loop")


def check(scope: Scope) -> Iterator[Finding]:
    snapshot = scope.snapshot
    others = [snapshot.page(path) for path in snapshot.paths if snapshot.layout.role(path) in ("canvas", "note")]
    linked = {
        target
        for page in (*scope.pages, *others)
        for link in page.links
        if (target := snapshot.target(link, page.path)) != page.path
    }
    for page in scope.pages:
        exempt = snapshot.layout.kind(page) in _EXEMPT or page.status == "retired" or page.is_folder_index
        if page.path not in linked and not exempt:
            yield found("ORPHAN", "info", page.path, None, "", "no page links here")
