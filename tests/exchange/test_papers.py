"""BibTeX and RIS libraries, and what every import promises."""

import pytest
from support import page

from vaultkit import ops
from vaultkit.errors import Refused, UsageError
from vaultkit.text import frontmatter

BIB = r"""
@string{sys = "Journal of Systems"}
@article{paging,
  title = {Paging the {KV} Cache},
  author = {M{\"u}ller, J{\'e}r{\^o}me and Ana van der Berg and {Cache and Sons} and others},
  journal = sys # { Letters},
  year = 2023,
  doi = {https://doi.org/10.1000/Paging\_1},
  abstract = {Waste falls to 4% with \emph{paging} & sharing.},
  keywords = {memory, large models},
}
"""
RIS = """TY  - JOUR
TI  - Paging the KV cache
AU  - Müller, Jérôme
AU  - Cache and Sons,
PY  - 2023/05/01/
DO  - 10.1000/paging_1
AB  - Waste falls
to 4%.
ER  -
"""
PAPER = "wiki/sources/paging-the-kv-cache.md"


@pytest.fixture
def bring(vault, tmp_path):
    def run(text, format="bibtex", **options):
        (file := tmp_path / "library").write_bytes(text if isinstance(text, bytes) else text.encode())
        return ops.import_vault(format, file, vault=vault.root, options=ops.WriteOptions(**options))

    return run


def fields(vault, path=PAPER):
    return frontmatter.read(vault.read(path)).values


def sources(result):
    return [name.rpartition("/")[2] for name in result.created if "/sources/" in name]


def test_a_paper_and_each_author_get_a_page_in_one_commit(vault, bring):
    before = vault.subjects()
    bring(BIB)
    assert vault.subjects() == ["import: library (bibtex)", *before]
    assert [fields(vault)[key] for key in ("title", "author", "venue", "year", "doi", "tags")] == [
        "Paging the KV Cache",
        "Jérôme Müller, Ana van der Berg, Cache and Sons",
        "Journal of Systems Letters",
        "2023",
        "10.1000/paging_1",
        ["memory", "large-models"],
    ]
    assert "Waste falls to 4% with paging & sharing." in vault.read(PAPER)
    assert "- authored_by:: [[wiki/entities/jérôme-müller]]" in vault.read(PAPER)
    assert fields(vault, "wiki/entities/cache-and-sons.md")["entityType"] == "organization"
    assert vault.lint() == [] and vault.git("status", "--porcelain") == ""


@pytest.mark.parametrize(
    "save",
    [
        str.encode,
        lambda text: text.replace("TI  - ", "TI\xa0 \u2013 "),
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    ],
)
def test_ris(vault, bring, save):
    assert bring(save(RIS), "ris").created == [
        "wiki/entities/cache-and-sons",
        "wiki/entities/jérôme-müller",
        PAPER[:-3],
    ]
    assert (fields(vault)["year"], fields(vault)["sourceUrl"]) == ("2023", "https://doi.org/10.1000/paging_1")
    assert "Waste falls to 4%." in vault.read(PAPER)


def test_latex_becomes_plain_text(vault, bring):
    [made] = bring(r"@misc{k, title={$\alpha$ in \LaTeX\ by {\v{S}}imon, \url{http://a.example/~c}}}").created
    assert fields(vault, f"{made}.md")["title"] == "\u03b1 in LaTeX by Šimon, http://a.example/~c"


def test_the_same_paper_in_the_other_format_makes_no_page(bring):
    bring(BIB)
    assert bring(RIS, "ris").created == []


def test_a_second_run_commits_nothing_and_corrections_survive(vault, bring):
    bring(BIB)
    assert bring(BIB).commit is None
    text = vault.read(PAPER).replace('"2023"', "2024").replace(", large-models", "").replace("Waste falls", "It drops")
    vault.write(PAPER, text.replace("- authored_by:: [[wiki/entities/cache-and-sons]]\n", ""))
    ops.rm("ana-van-der-berg", vault=vault.root)
    ops.mv(PAPER, "paging", vault=vault.root)
    before, again = vault.files(), bring(BIB)
    assert again.commit is None and vault.files() == before
    assert "Ana van der Berg" in again.warnings[0]


def test_a_grown_library_adds_only_what_is_new(vault, bring):
    bring(BIB)
    more = bring(BIB + "@book{b, title={Queues}, author={Jérôme Müller}}")
    assert (more.created, more.updated) == (["wiki/sources/queues"], ["wiki/entities/jérôme-müller"])


def test_an_undone_import_can_be_made_again(vault, bring):
    first = bring(BIB)
    ops.undo([first.op], vault=vault.root)
    assert bring(BIB).created == first.created


def test_a_dry_run_writes_nothing(vault, bring):
    before = vault.files()
    assert "+# Paging the KV Cache" in bring(BIB, dry_run=True).diff and vault.files() == before


@pytest.mark.parametrize(
    ("entries", "made"),
    [
        (["title={A}, doi={10.1000/X}", "title={B}, url={https://doi.org/10.1000/x}"], ["a"]),
        (["title={A}, eprint={2309.06180v2}", "title={B}, journal={arXiv preprint arXiv:2309.06180}"], ["a"]),
        (
            ["title={Fast {Q}ueues.}, doi={10.48550/arXiv.2309.06180}", "title={fast queues}, doi={10.1000/x}"],
            ["fast-queues"],
        ),
        (["title={A}, doi={10.1000/x}", "title={B}, eprint={2309.06180}", "title={B}, doi={10.1000/x}"], ["b"]),
        (["title={Preface}, doi={10.1000/x}", "title={Preface}, doi={10.1000/y}"], ["preface-2", "preface"]),
        (["title={Preface}, author={A Lee}", "title={Preface}, author={B Roy}"], ["preface-2", "preface"]),
        (["title={On C}", "title={On C++}"], ["on-c++", "on-c"]),
    ],
)
def test_what_counts_as_one_paper(bring, entries, made):
    text = "".join(f"@misc{{same, {entry}}}\n" for entry in entries)
    assert sources(bring(text)) == made
    assert bring(text).commit is None


def test_a_paper_and_a_person_that_the_vault_has_are_completed(vault, bring):
    vault.ingest("Paging the KV cache", "Paging cuts waste.", page("entities/jm", aliases=["Jérôme Müller"]))
    done = bring(BIB)
    assert done.updated == ["wiki/entities/jm", PAPER[:-3]] and sources(done) == []
    assert (fields(vault)["title"], fields(vault)["doi"]) == ("Paging the KV cache", "10.1000/paging_1")


def test_credentials_in_an_address_are_not_stored(vault, bring):
    bring("@misc{k, title={A}, url={https://" + "ann:open-sesame" + "@example.org/a?id=1}}")
    assert fields(vault, "wiki/sources/a.md")["sourceUrl"] == "https://example.org/a?id=1"
    assert not any(b"sesame" in data for data in vault.files().values())


def test_text_stays_text(vault, bring):
    bring('TY  - GEN\nTI  - [[x]]\nAU  - [[y]]\nAB  - # [[z]] ^[raw:"q"] <b>\nKW  - [[k]]\nER  - \n', "ris")
    assert '\\# \\[\\[z]] ^\\[raw:"q"] \\<b>' in vault.read("wiki/sources/x.md") and vault.lint() == []


@pytest.mark.parametrize(
    ("text", "format", "reason"),
    [
        (BIB + "@book{b, title={Open", "bibtex", "line 12: the entry cannot be read"),
        (RIS + "TY  - JOUR\nTI  - Cut", "ris", "line 10: the record has no `ER"),
        (RIS + "TI  - Headless\nER  - \n", "ris", "line 11: the record that ends here"),
        ("", "bibtex", "no BibTeX entry"),
        (BIB, "ris", "no RIS record"),
        (RIS.encode("cp1252"), "ris", "not UTF-8"),
        (BIB.replace("sharing", "ghp" + "_" + "aB3dE6gH9" * 4), "bibtex", "what looks like"),
    ],
)
def test_one_bad_entry_stops_it_all(vault, bring, text, format, reason):
    before = vault.files()
    with pytest.raises(Refused, match=reason):
        bring(text, format)
    assert vault.files() == before


def test_a_type_that_the_schema_lacks_is_a_warning_and_a_kind_a_refusal(vault, bring):
    schema = vault.read("SCHEMA.md")
    vault.write("SCHEMA.md", schema.replace("- `person`\n", ""))
    assert "no `person` under Entity types" in bring(BIB, dry_run=True).warnings[0]
    vault.write("SCHEMA.md", schema.replace("- `entity` —", "- `thing` —"))
    with pytest.raises(Refused, match=r"Add the line - `entity`.*Page kinds"):
        bring(BIB)


def test_an_import_is_not_bound_by_the_limit_on_a_changeset(bring):
    authors = " and ".join(f"A Name{number}" for number in range(501))
    assert len(bring(f"@misc{{k, title={{Many}}, author={{{authors}}}}}", dry_run=True).created) == 502


def test_an_unknown_format_is_told_the_known_ones(bring):
    with pytest.raises(UsageError, match="bibtex, ris, mindgap, mindgardener"):
        bring("", "mermaid")
