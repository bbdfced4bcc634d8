import pytest

from vaultkit.wiki.parse import parse
from vaultkit.wiki.resolver import Resolver, has_fragment

PATHS = "top.md|a/top.md|a/x.md|a/deep/y.md|b/x.md|b/y.md|long/er/y.md|wiki-en/concepts/z.md|cafe\u0301 noir.md"
PATHS += "|node.js.md|i.png|i.png.md|f.pdf|LICENSE"


@pytest.mark.parametrize(
    ("target", "origin", "opens"),
    [
        ("", "a/x.md", "a/x.md"),
        ("CAFÉ\xa0NOIR", "", "cafe\u0301 noir.md"),
        ("node.js", "", "node.js.md"),
        ("i.png", "", "i.png"),
        ("f", "", None),
        ("LICENSE", "", None),
        ("z", "top.md", "wiki-en/concepts/z.md"),
        ("z.md", "top.md", "wiki-en/concepts/z.md"),
        ("./x", "b/y.md", "b/x.md"),
        ("./z", "b/y.md", None),
        ("../x", "a/deep/y.md", "a/x.md"),
        ("../../top", "a/x.md", None),
        ("top", "a/x.md", "top.md"),
        ("B/X", "a/top.md", "b/x.md"),
        ("/a/x", "b/y.md", "a/x.md"),
        ("/concepts/z", "", None),
        ("en/concepts/z", "", "wiki-en/concepts/z.md"),
        ("de/concepts/z", "", None),
        ("x", "b/y.md", "b/x.md"),
        ("y", "a/x.md", "a/deep/y.md"),
        ("y", "top.md", "b/y.md"),
    ],
)
def test_which_file_a_link_opens(target, origin, opens):
    assert Resolver(PATHS.split("|")).resolve(target, origin) == opens


def test_titles_aliases_and_dot_folders_do_not_resolve(folder):
    folder.write("p.md", "---\ntitle: Title\naliases: [Alias]\n---\n[[Title]]\n[[Alias]]\n[[old]]\n[[p#|label]]")
    folder.write(".trash/old.md", "Old")
    assert [f.subject for f in folder.lint("BROKEN-LINK")] == ["Title", "Alias", "old"]


@pytest.mark.parametrize(
    ("fragment", "there"),
    [
        ("set up", True),
        ("What next why", True),
        ("Set up#What next: why?", True),
        ("What next why#Set up", False),
        ("set-up", False),
        ("^in-line", True),
        ("^own", True),
        ("^2", False),
    ],
)
def test_headings_and_blocks(fragment, there):
    page, _ = parse("p.md", b"# Set Up\nText ^in-line\n## What next: why?\nx^2\n\n^own\n")
    assert has_fragment(page, fragment) is there
