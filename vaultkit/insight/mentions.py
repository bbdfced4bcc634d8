"""Pages that use another page's title or alias without linking to it."""

import functools
import re

from vaultkit.text import frontmatter, inline
from vaultkit.text.names import one_line, shorten
from vaultkit.text.sentences import UNSPACED
from vaultkit.text.terms import terms
from vaultkit.wiki.page import Page
from vaultkit.wiki.worktree import WorkTree

# A name on more pages than this is a common word.
COMMON = 200
_NOT_PROSE = re.compile(
    rf"(?ms)^ {{0,3}}(```|~~~).*?^ {{0,3}}\1|`[^`\n]+`|{inline.ANCHOR}|{inline.WIKILINK}|\[[^\[\]]*\]\([^()]*\)|https?://\S+"
)


def names_of(page: Page) -> list[str]:
    names = (page.title, page.title.partition(" (")[0], *page.aliases)
    return [name for name in dict.fromkeys(names) if len(name) > 2 or not name.isascii()]


def using(tree: WorkTree, name: str, languages: list[str]) -> list[str]:
    """The pages whose terms hold the name's, in order. That is quick, and may include a few that `mention` rejects."""
    phrases = {terms(name, language) for language in languages} - {""}
    if not phrases:
        return []
    return [path for path in tree.cache.with_phrase(sorted(phrases), COMMON + 1) if not path.startswith("raw/")]


def mention(tree: WorkTree, origin: str, names: list[str]) -> tuple[int, str] | None:
    """The first line of a page's prose that has one of these names, and the words around it."""
    text = tree.text(origin)
    prose = _NOT_PROSE.sub(lambda found: re.sub(r"[^\n]", "\0", found[0]), text)
    found = _pattern(tuple(names)).search(prose, frontmatter.bounds(text)[2]) if names else None
    if not found:
        return None
    before = inline.plain(text[text.rfind("\n", 0, found.start()) + 1 : found.start()] + "\0")
    before = "… " + before[-60:].partition(" ")[2] if len(before) > 60 else before
    around = one_line(before.replace("\0", "") + inline.plain(text[found.start() :].partition("\n")[0]))
    return text.count("\n", 0, found.start()) + 1, shorten(around, 160)


def unlinked_mentions(tree: WorkTree, path: str, limit: int = 50) -> list[tuple[str, int, str]]:
    """Each page that names this one and does not link to it, with the line and its words."""
    names, languages = names_of(tree.page(path)), tree.cache.fact("statistics").languages
    found = []
    for origin in sorted({each for name in names for each in using(tree, name, languages)} - {path}):
        if path not in tree.linked_pages(origin) and (place := mention(tree, origin, names)):
            found.append((origin, *place))
        if len(found) == limit:
            break
    return found


@functools.lru_cache(maxsize=256)
def _pattern(names: tuple[str, ...]) -> re.Pattern[str]:
    either = "|".join(r"\s+".join(map(re.escape, name.split())) for name in names)
    letter = rf"[^\W{UNSPACED}]"
    # A name may take a short ending: a plural, or a case.
    return re.compile(rf"(?<!{letter})(?:{either})(?:e?[sn]|e|[а-я]{{1,2}})?(?!{letter})", re.IGNORECASE)
