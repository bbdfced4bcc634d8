import pytest

from vaultkit.wiki.parse import parse

PAGE = """---
type: Concept
title: 1.10
aliases: One, Two
tags: "#a b"
sources: [sources/x, "[[y|Y]]", https://example.org]
---

# Heading

The first sentence is by Wei Dai. Another follows, with %%[[hidden]]%%.

## Claims
- It is small. [[z#Size]] ^[raw:"a \\[\\[quote\\]\\]"]
"""


@pytest.mark.parametrize("data", [PAGE.encode(), ("\ufeff" + PAGE.replace("\n", "\r\n")).encode()], ids=["lf", "crlf"])
def test_a_page_reads_the_same_however_it_was_saved(data):
    page, _ = parse("wiki/p.md", data)
    assert (page.title, page.declared_kind, page.aliases, page.tags) == ("1.10", "concept", ["One", "Two"], ["a", "b"])
    assert [(link.target, link.style, link.line) for link in page.links] == [
        ("sources/x", "plain", 6),
        ("y", "field", 6),
        ("hidden", "wiki", 11),
        ("z", "wiki", 14),
    ]
    assert [anchor.line for anchor in page.anchors] == [14]
    assert (page.lead, page.mentions, page.flaws) == ("The first sentence is by Wei Dai.", ("Wei Dai",), ())


@pytest.mark.parametrize(("text", "title"), [("# The *heading*\n", "The heading"), ("## Part\n", "v1.2"), ("", "v1.2")])
def test_the_title_falls_back_to_the_heading_then_the_name(text, title):
    assert parse("wiki/v1.2.md", text.encode())[0].title == title


def test_a_flaw_in_one_key_leaves_the_others():
    page, passages = parse("p.md", b"---\ntitle: a: b\nrelated: [[x]], [[y]]\nkind: concept\n---\nText\n")
    assert (page.title, page.declared_kind, [link.target for link in page.links]) == ("a: b", "concept", ["x", "y"])
    assert [(flaw.line, flaw.unquoted_link) for flaw in page.flaws] == [(2, False), (3, True)]
    assert [passage.text.strip() for passage in passages] == ["Text"]


def test_a_bad_byte_is_located_and_a_typed_replacement_character_is_not_one():
    assert parse("p.md", "\ufffd\n".encode())[0].is_readable
    assert [flaw.line for flaw in parse("p.md", "\ufffd\n".encode() + b"\xe9")[0].flaws] == [2]


def test_a_page_with_carriage_returns_alone_reads_the_same():
    assert parse("a.md", PAGE.replace("\n", "\r").encode()) == parse("a.md", PAGE.encode())
