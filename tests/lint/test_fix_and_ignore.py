import pytest
from support import Vault, git

from vaultkit import ops
from vaultkit.errors import NotFound, Refused, UsageError

CACHE = "---\nkind: concept\ntitle: Key store\naliases: [KVC, TCP/IP]\nsummary: Keeps keys\n---\n## Size\n"
HEAD = "---\nkind: concept\ntitle: A\nsummary: An a\n"


@pytest.fixture
def wiki(vault):
    vault.write("wiki/concepts/cache.md", CACHE)
    return vault


def commit(vault):
    vault.git("add", "-A")
    vault.git("commit", "-m", "By hand")


def ids(vault, *checks):
    return {finding.id for finding in vault.lint(*checks)}


def test_ids_survive_inserted_lines_other_fixes_and_a_clone(wiki, tmp_path):
    body = "[[gone]]\n## Claims\n- Bare.\n- The [[KVC]] holds 12 keys.\n- The [[KVC]] holds 21 keys.\n"
    wiki.write("wiki/concepts/a.md", f"{HEAD}---\n{body}")
    before = ids(wiki)
    assert {name.rpartition("-")[0] for name in before} >= {"BROKEN-LINK", "CONTRADICTION", "UNCITED-CLAIM"}
    wiki.write("wiki/concepts/a.md", f"{HEAD}---\nA new line.\n\n{body}")
    assert ids(wiki) == before
    commit(wiki)
    git(tmp_path, "clone", "-c", "core.autocrlf=true", wiki.root, "copy")
    assert ids(Vault(tmp_path / "copy")) == before
    [link] = [f.id for f in wiki.lint("BROKEN-LINK") if f.fix]
    mended = {link} | {f.id for f in wiki.lint("ORPHAN") if f.page.endswith("cache")} | ids(wiki, "INDEX-DRIFT")
    ops.fix([link], checks=["INDEX-DRIFT"], vault=wiki.root)
    assert ids(wiki) >= before - mended
    assert ids(wiki).isdisjoint(mended)


def test_a_dismissal_takes_a_prefix_is_committed_and_follows_a_rename(wiki):
    commit(wiki)
    [orphan] = wiki.lint("ORPHAN")
    ops.ignore([orphan.id[:10].lower()], why="The landing page", vault=wiki.root)
    assert wiki.subjects()[0] == f"ignore: {orphan.id}"
    assert "The landing page" in wiki.git("show", "HEAD", "--", ".vaultkit")
    for old, new in (("cache", "store"), ("store", "keys")):
        wiki.git("mv", f"wiki/concepts/{old}.md", f"wiki/concepts/{new}.md")
        commit(wiki)
        result = ops.lint(checks=["orphan"], vault=wiki.root)
        assert (result.issues, result.ignored) == ([], 1)


def test_wrong_calls_change_nothing(wiki):
    wiki.write("wiki/concepts/a.md", f"{HEAD}---\n")
    before, orphan = wiki.files(), wiki.lint("ORPHAN")[0].id
    for given, message in (("ORPHAN", "starts 2 IDs"), ("ORPHAN-zz", "No finding"), ("", "No finding")):
        with pytest.raises(NotFound, match=message):
            ops.ignore([given], why="x", vault=wiki.root)
    with pytest.raises(UsageError, match="Say why"):
        ops.ignore([orphan], why=" ", vault=wiki.root)
    with pytest.raises(UsageError, match="no check TYPO"):
        ops.fix(checks=["typo"], vault=wiki.root)
    with pytest.raises(Refused):
        ops.fix([orphan], vault=wiki.root)
    assert wiki.files() == before


def test_index_lines_are_added_pointed_and_removed(wiki):
    wiki.write("wiki/concepts/a.md", f"{HEAD}---\n")
    wiki.write("wiki/index.md", b"# Index\r\nMine.\r\n\r\n## Concepts\r\n- [[gone]] - x\r\n- [[KVC]] - my words\r\n")
    ops.fix(checks=["INDEX-DRIFT"], vault=wiki.root)
    assert wiki.read("wiki/index.md") == (
        "# Index\r\nMine.\r\n\r\n## Concepts\r\n"
        "- [[wiki/concepts/a]] — An a\r\n- [[wiki/concepts/cache|KVC]] - my words\r\n"
    )


@pytest.mark.parametrize(
    ("written", "fixed"),
    [
        ("[[Key store]] `[[Key store]]`", "[[wiki/concepts/cache|Key store]] `[[Key store]]`"),
        ("[[KVC#Size|it]] ![[KVC]]", "[[wiki/concepts/cache#Size|it]] ![[wiki/concepts/cache]]"),
        ("| h |\r\n|---|\r\n| [[KVC]] |", "| h |\r\n|---|\r\n| [[wiki/concepts/cache\\|KVC]] |"),
        ("[it](KVC)", "[it](cache)"),
        ("[it](Key%20store.md)", "[it](cache.md)"),
        ("[[TCP/IP]]", "[[wiki/concepts/cache|TCP/IP]]"),
    ],
)
def test_a_link_by_title_or_alias_is_fixed_and_no_other_byte_moves(wiki, written, fixed):
    head = "\ufeff" + f"{HEAD}# a comment\n---\n\nSpaces  \n\n".replace("\n", "\r\n")
    wiki.write("wiki/concepts/a.md", f"{head}{written}".encode())
    ops.fix(checks=["BROKEN-LINK"], vault=wiki.root)
    assert wiki.read("wiki/concepts/a.md") == head + fixed


def test_a_link_follows_a_rename_in_git(wiki):
    wiki.write("wiki/concepts/a.md", f"{HEAD}---\n[[wiki/concepts/cache]] and [[gone]]\n")
    commit(wiki)
    wiki.git("mv", "wiki/concepts/cache.md", "wiki/concepts/other.md")
    commit(wiki)
    result = ops.fix(checks=["BROKEN-LINK"], vault=wiki.root)
    assert wiki.read("wiki/concepts/a.md") == f"{HEAD}---\n[[wiki/concepts/other]] and [[gone]]\n"
    assert result.warnings == ["1 finding had no mechanical fix."]


def test_unquoted_frontmatter_links_are_quoted_along_with_another_fix(wiki):
    wiki.write("wiki/concepts/a.md", f"{HEAD}related: [[cache]], [[KVC]]\nup: [[cache]] # mine\n---\nText")
    ops.fix(checks=["SCHEMA-DRIFT", "BROKEN-LINK"], vault=wiki.root)
    assert wiki.read("wiki/concepts/a.md") == (
        f'{HEAD}related: ["[[cache]]", "[[wiki/concepts/cache|KVC]]"]\nup: "[[cache]]" # mine\n---\nText'
    )


def test_a_page_that_is_not_utf8_is_left_alone_and_holds_up_no_other_fix(wiki):
    latin = f"{HEAD}---\ncafé [[KVC]]".encode("latin-1")
    wiki.write("wiki/concepts/latin.md", latin)
    wiki.write("wiki/concepts/a.md", f"{HEAD}---\n[[KVC]]")
    ops.fix(checks=["BROKEN-LINK"], vault=wiki.root)
    assert wiki.files()["wiki/concepts/latin.md"] == latin
    assert [f.page for f in wiki.lint("BROKEN-LINK")] == ["wiki/concepts/latin"]


def test_an_index_with_carriage_returns_alone_gets_its_line_under_its_heading(wiki):
    wiki.write("wiki/concepts/a.md", f"{HEAD}---\n")
    wiki.write("wiki/index.md", b"# Index\r\r## Concepts\r- [[wiki/concepts/cache]]\r")
    ops.fix(checks=["INDEX-DRIFT"], vault=wiki.root)
    assert (
        wiki.read("wiki/index.md")
        == "# Index\r\r## Concepts\r- [[wiki/concepts/a]] — An a\r- [[wiki/concepts/cache]]\r"
    )
