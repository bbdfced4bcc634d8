import pytest
from hypothesis import given
from hypothesis import strategies as st

from vaultkit.text.terms import language_of, terms


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The caches were running", "cach run"),
        ("KVCache", "kvcach kv cach"),
        ("max_size", "maxsiz max size"),
        ("C++ C# C", "c++ c# c"),
        ("Café cafe\u0301 ﬁle", "cafe cafe file"),
        ("缓存快", "缓存 存快 缓 存 快"),
        ("книги книгами", "книг книг"),
        ("___ ?!", ""),
    ],
)
def test_terms(text, expected):
    assert terms(text, "english") == expected


def test_the_language_follows_the_small_words():
    assert language_of("Das ist nicht der Speicher, und wir wissen es") == "german"
    assert language_of("Die Hard") == "english"


@given(st.text())
def test_terms_hold_nothing_that_the_cache_reads_as_syntax(text):
    assert not {'"', "\n", "\0"} & set(terms(text, "english"))
