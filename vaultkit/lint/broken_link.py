"""BROKEN-LINK: a link that Obsidian would not open, or would not open as meant."""

import functools
from collections.abc import Iterator

from vaultkit.lint.finding import Finding, Scope, found
from vaultkit.text.names import fold, last_name, page_name
from vaultkit.text.records import Link
from vaultkit.wiki.resolver import has_fragment

NAME = "BROKEN-LINK"
# Looking for a near spelling reads every page's name, so only so many links get one.
_NEAR_SPELLINGS = 200


def check(scope: Scope) -> Iterator[Finding]:
    snapshot = scope.snapshot
    certain = functools.cache(lambda target: certain_target(scope, target))
    near: dict[str, str | None] = {}
    for page in scope.pages:
        for link in page.links:
            if link.style == "plain":
                continue
            matches = snapshot.resolver.matches(link.target, page.path)
            if len(matches) == 1 and not link.fragment:
                continue
            if matches:
                yield from _doubts(scope, page.path, link, matches)
                continue
            target, fix, hint = certain(link.target), None, None
            if target:
                fix = f"point it at {page_name(target)}"
            else:
                if link.target not in near and len(near) < _NEAR_SPELLINGS:
                    near[link.target] = snapshot.closest(link.target, 75 if scope.before else 88)
                target = near.get(link.target)
                hint = target and f"The closest page is {page_name(target)}."
            message = f"the link to `{link.target}` leads nowhere"
            yield found(NAME, "error", page.path, link.line, link.target, message, fix=fix, hint=hint, target=target)


def certain_target(scope: Scope, target: str) -> str | None:
    """The one page that a broken link can mean: by a rename in git, or by its title, alias or name."""
    snapshot, written = scope.snapshot, "/" + fold(page_name(target)).lstrip("./")
    if ".." in target.split("/") and scope.before:
        return None
    moved = {scope.moved(old) for old in scope.renames if ("/" + fold(page_name(old))).endswith(written)}
    pages = [path for path in moved if path in snapshot.paths] or snapshot.named(target)
    if not pages and "/" in target:
        folder = written.rpartition("/")[0]
        pages = [p for p in snapshot.named(last_name(target)) if fold(p).rpartition("/")[0].endswith(folder[1:])]
    return pages[0] if len(pages) == 1 else None


def _doubts(scope: Scope, origin: str, link: Link, matches: list[str]) -> Iterator[Finding]:
    target = matches[0]
    if len(matches) > 1:
        message = f"`{link.target}` fits {len(matches)} files equally well: {', '.join(matches[:3])}"
        yield found(NAME, "warn", origin, link.line, link.target, message, hint="Write the full path.")
    elif scope.snapshot.is_page(target) and not has_fragment(scope.snapshot.page(target), link.fragment):
        what = "block" if link.fragment.startswith("^") else "heading"
        message = f"{page_name(target)} has no {what} `{link.fragment}`"
        yield found(NAME, "warn", origin, link.line, f"{link.target}#{link.fragment}", message)
