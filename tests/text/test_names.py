import re
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from vaultkit.text.names import fold, one_line, slug


@pytest.mark.parametrize(
    ("title", "name"),
    [
        ("KV Cache", "kv-cache"),
        ("笔记", "笔记"),
        ("हिन्दी भाषा", "हिन्दी-भाषा"),
        ("Cafe\u0301", "café"),
        ("C# and C++", "c-sharp-and-c++"),
        ("-rf ]]\n../x", "rf-x"),
        ("CON", "con-page"),
        ("nul.txt", "nul-page.txt"),
        ("COM¹", "com¹-page"),
        ("❤\ufe0f", "untitled"),
        ("README.md?", "readme-md"),
    ],
)
def test_slugs(title, name):
    assert slug(title) == name


@given(st.text(max_size=200))
def test_a_slug_is_safe_on_windows_and_in_a_link(title):
    name = slug(title)
    assert not re.search(r'[\x00-\x20#|^:%\[\]\\/*"<>?]|^[-.]|\.$', name)
    assert name == unicodedata.normalize("NFC", name).lower()
    assert 0 < len(name.encode()) <= 105


def test_names_that_obsidian_sees_as_one():
    assert fold("CAFE\u0301\xa0J\u030c") == fold("café ǰ")


@given(st.text())
def test_one_line_holds_no_line_break(text):
    assert len(one_line(text).splitlines()) <= 1
