"""Turn text into search terms: stems, the parts of identifiers, and character pairs for Asian scripts."""

import functools
import re
import unicodedata
from collections.abc import Iterator

import Stemmer

from vaultkit.text.sentences import UNSPACED
from vaultkit.text.stopwords import STOP_WORDS

_PAIRED = UNSPACED + "\uac00-\ud7a3"
_MARKS = "\u0900-\u0963\u0966-\u0dff"  # Indic vowel signs, which `\w` leaves out
_REMEMBERED = 200_000
_LANGUAGES = [name for name in STOP_WORDS if name != "russian"]
_BITS = 10
_ASCII_WORD = re.compile(r"()(\w+(?:\+\+|#(?!\w))?)")


def language_of(text: str, default: str = "english") -> str:
    """The language whose stop words are most frequent. Cyrillic words are always stemmed as Russian."""
    votes = sum(filter(None, map(_votes().get, text[:1500].lower().split())))
    counts = {name: (votes >> _BITS * n) % (1 << _BITS) for n, name in enumerate(_LANGUAGES)}
    best = max(counts, key=counts.__getitem__)
    return best if counts[best] > counts[default] + 1 else default


@functools.cache
def _votes() -> dict[str, int]:
    """Each stop word as a number with a field of bits for each language, so that one sum counts them all."""
    votes: dict[str, int] = {}
    for n, name in enumerate(_LANGUAGES):
        for word in STOP_WORDS[name]:
            votes[word] = votes.get(word, 0) + (1 << _BITS * n)
    return votes


def terms(text: str, language: str, keep_stop_words: bool = False) -> str:
    """The terms of a text, separated by single spaces."""
    known = _vocabulary(language, keep_stop_words)
    return " ".join(filter(None, map(known.__getitem__, text.split())))


def words(text: str) -> Iterator[tuple[str, list[str]]]:
    """Each word without case or accents, and its parts if it is an identifier such as `KVCache`.

    A run in a script without spaces has no word of its own: its parts are its character pairs.
    """
    if text.isascii():
        found = _ASCII_WORD.findall(text)
    else:
        pattern = rf"([{_PAIRED}]+)|((?:[^\W{_PAIRED}]|[{_MARKS}])+(?:\+\+|#(?!\w))?)"
        found = re.findall(pattern, _without_accents(text))
    for run, word in found:
        if run:
            yield "", [run[n : n + 2] for n in range(max(1, len(run) - 1))]
        elif word.isalpha() and word[1:].islower():
            yield word.casefold(), []
        elif whole := word.replace("_", "").casefold():
            cuts = r"_+|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})|(?<=\d)(?=[^\W\d]{3})|(?<=[^\W\d]{3})(?=\d)"
            parts = [part.casefold() for part in re.split(cuts, word) if part]
            yield whole, parts if len(parts) > 1 else []


def stem(word: str, language: str) -> str:
    return str(_stemmer(_language_for(word, language)).stemWord(word))


def is_stop_word(word: str, language: str) -> bool:
    return word in STOP_WORDS[_language_for(word, language)]


def _language_for(word: str, language: str) -> str:
    return "russian" if "а" <= word[0] <= "я" else language


def _without_accents(text: str) -> str:
    # The breve of й is part of the letter, and Russian stemming needs it.
    apart = unicodedata.normalize("NFKD", text)
    return unicodedata.normalize("NFC", re.sub("(?<![иИ])[\u0300-\u036f]+|\xad", "", apart))


@functools.cache
def _stemmer(language: str) -> "Stemmer.Stemmer":
    return Stemmer.Stemmer(language, 0)


class _Vocabulary(dict[str, str]):
    """Remembers the terms of each run of non-blank characters, since most runs recur."""

    def __init__(self, language: str, keep_stop_words: bool) -> None:
        self.language = language
        self.keep_stop_words = keep_stop_words
        self.dropped = frozenset() if keep_stop_words else STOP_WORDS[language]
        self.stem = _stemmer(language).stemWord

    def __missing__(self, run: str) -> str:
        if len(run) > 40:
            return self._analyse(run)
        word = run.strip(".,:;!?()[]\"'*")
        if not (word.isascii() and word.isalpha() and word[1:].islower()):
            found = self._analyse(run)
        elif word.lower() != run:
            found = self[word.lower()]
        else:
            found = "" if word in self.dropped else self.stem(word)
        if len(self) > _REMEMBERED:
            self.clear()
        self[run] = found
        return found

    def _analyse(self, run: str) -> str:
        found: list[str] = []
        for word, parts in words(run):
            if not word:
                # Single characters too: many are words.
                found += [*parts, *(pair[0] for pair in parts if len(pair) == 2), *parts[-1][1:]]
                continue
            for each in (word, *parts):
                if len(each) <= 80 and (self.keep_stop_words or not is_stop_word(each, self.language)):
                    found.append(stem(each, self.language))
        return " ".join(found)


_vocabulary = functools.cache(_Vocabulary)
