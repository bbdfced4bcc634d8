"""Names that a page uses in prose, which may deserve a page of their own."""

import re

from vaultkit.text.inline import ANCHOR, WIKILINK
from vaultkit.text.terms import is_stop_word

_CAPITAL = "A-ZÀ-ÖØ-ÞА-ЯЁ"
_WORD = rf"[{_CAPITAL}][^\W_]+"
_JOINER = "of (?:the )?|v[ao]n |de "
# Most capitals only open a sentence, and passing over those in the pattern is far quicker.
_OPENER = rf"(?<=\. .)[a-z]++ (?!(?:{_JOINER})[{_CAPITAL}])[a-z]"
_RUN = re.compile(rf"[{_CAPITAL}](?!{_OPENER})[^\W_]++(?: (?:{_JOINER})?{_WORD}+)*+(?![-/_]|\.\w)")
# What is linked has a home already, and code and quotations are not the page's own words.
_NOT_PROSE = re.compile(rf"{ANCHOR}|{WIKILINK}|\[[^\[\]]{{0,1000}}+\]\([^()\n]*+\)|`[^`\n]++`")
_WRAP = re.compile(r"\n(?<=\w\n)[ \t]*(?=\w)|\r(?<=\w\r)\n[ \t]*(?=\w)")
_CALENDAR = frozenset(
    """january february march april may june july august september october november december
    monday tuesday wednesday thursday friday saturday sunday""".split()
)


def proper_names(prose: str, language: str) -> set[str]:
    """Capitalised phrases, except where grammar alone explains the capitals."""
    names = set()
    prose = _WRAP.sub(" ", _NOT_PROSE.sub(" | ", prose))
    for found in _RUN.finditer(prose):
        before = prose[max(0, found.start() - 4) : found.start()]
        if before and (before[-1].isalnum() or before[-1] in "/.@#-_"):
            continue
        words = found[0].split(" ")
        opens_sentence = not before.rstrip(" *")[-1:].isalpha() and not before.endswith(", ")
        while words and is_stop_word(words[0].lower(), language):
            words, opens_sentence = words[1:], False
        if not words or len(words) > 5 or any(word.lower() in _CALENDAR for word in words):
            continue
        name = " ".join(words)
        lone_name = not opens_sentence and len(name) > 3 and name.lower() not in prose
        # German capitalises every noun, so there only a capital within a word tells.
        capitals_tell = language != "german" and not name.isupper() and (len(words) > 1 or lone_name)
        if capitals_tell or re.search("[a-z][A-Z][a-z]", name):
            names.add(name)
    return names
