"""MISSING-PAGE: a name that three or more pages use, with no page or alias."""

from collections import defaultdict
from collections.abc import Iterator

from vaultkit.lint.finding import Finding, Scope, found
from vaultkit.text.names import fold, last_name, loose

_PAGES = 3
# Names met in prose are guesses, and a short list gets read.
_GUESSES = 10


def check(scope: Scope) -> Iterator[Finding]:
    snapshot = scope.snapshot
    linked: dict[str, dict[str, str]] = defaultdict(dict)
    mentioned: dict[str, dict[str, str]] = defaultdict(dict)
    for page in scope.pages:
        for name in page.mentions:
            mentioned[name][page.path] = name
        for link in page.links:
            if link.style in ("wiki", "field") and not snapshot.target(link, page.path):
                linked[loose(last_name(link.target))][page.path] = link.target.rpartition("/")[2]
    known = {name for name, _ in snapshot.names()}
    titles = "\n".join(fold(" ".join(["", page.title, *page.aliases, ""])).replace("-", " ") for page in scope.pages)

    def is_missing(name: str) -> bool:
        forms = {loose(name), loose(name).removesuffix("s"), loose(name) + "s"}
        return forms.isdisjoint(known) and forms.isdisjoint(wanted) and f" {fold(name)} " not in titles

    wanted = {name: uses for name, uses in linked.items() if len(uses) >= _PAGES and name not in known}
    for uses in wanted.values():
        yield _finding(uses, "link to", candidate=False)
    common = [name for name, uses in mentioned.items() if len(uses) >= _PAGES]
    common.sort(key=lambda name: (-len(mentioned[name]) * (2 if " " in name else 1), name))
    for _, name in zip(range(_GUESSES), filter(is_missing, common), strict=False):
        yield _finding(mentioned[name], "mention", candidate=True)


def _finding(uses: dict[str, str], verb: str, candidate: bool) -> Finding:
    name = min(uses.values())
    message = f"{len(uses)} pages {verb} `{name}`, which has no page"
    hint = "Create the page, or add the name as an alias of one."
    return found(
        "MISSING-PAGE",
        "info",
        min(uses),
        None,
        name,
        message,
        hint=hint,
        candidate=candidate,
        vault_wide=True,
    )
