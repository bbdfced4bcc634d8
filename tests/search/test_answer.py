import shutil

import pytest
from sources import pdfs
from support import Vault, page, run

from vaultkit import ops
from vaultkit.errors import UsageError
from vaultkit.search.reply import as_markdown


def ask(vault, text, **options):
    return ops.query(text, vault=vault.root, **options)


def names(result):
    return [hit.page for hit in result.hits]


@pytest.fixture
def notes(folder):
    folder.write("wiki/index.md", "- [[wiki/paging]] — Blocks of memory\n- [[wiki/queue]] — Jobs that wait\n")
    folder.write("wiki/paging.md", "# Paging\n\nMemory comes in blocks.\n\nWaste falls under 4%.\n")
    folder.write("wiki/queue.md", "# Queue\n\nJobs wait their turn.\n")
    ops.reindex(vault=folder.root)
    return folder


def test_a_passage_cites_its_line(notes):
    result = ask(notes, "how much waste?")
    assert as_markdown(result) == "## Paging [[wiki/paging]]\nL5: Waste falls under 4%."
    assert result.complete


def test_a_sources_own_words_cite_the_raw_file(vault):
    vault.ingest("Report", "Opening.\n\nThe turbine failed in March.\n")
    (hit,) = ask(vault, "turbine").hits
    assert hit.page == "wiki/sources/report"
    assert "turbine" in vault.read(hit.passages[0].file) and hit.passages[0].file.startswith("raw/")


@pytest.mark.parametrize("text", ["Who won the World Cup?", "memory of Napoleon at Waterloo", "???", "the"])
def test_an_unanswerable_question_gets_no_filler(notes, text):
    result = ask(notes, text)
    assert result.hits == []
    assert as_markdown(result).startswith("No match: nothing in the vault")


@pytest.mark.parametrize("text", ["缓存", "提速", "缓"])
def test_a_word_is_found_inside_unspaced_text(notes, text):
    notes.write("wiki/zh.md", "使用缓存提速\n")
    assert names(ask(notes, text)) == ["wiki/zh"]


@pytest.mark.parametrize("index_only", [False, True])
@pytest.mark.parametrize("text", ['C++ "AND" (x) -y* NEAR', "NEAR(c++ x, 2)", "body:c++ ^x", "c++'; --\0\udcff"])
def test_search_syntax_stays_text(notes, text, index_only):
    notes.write("wiki/cpp.md", "C++ keeps x near y in the body.\n")
    notes.write("wiki/index.md", "- [[wiki/cpp]] — C++ keeps x near y in the body\n")
    assert names(ask(notes, text, index_only=index_only)) == ["wiki/cpp"]


def test_the_summary_is_not_printed_twice(notes):
    notes.write("wiki/a.md", "---\nsummary: Otters float\n---\nOtters float.\n\nOtters eat.\n")
    notes.write("wiki/b.md", "---\nsummary: Geese fly\n---\nGeese *fly*.\n")
    assert as_markdown(ask(notes, "otters")) == "## a [[wiki/a]]\nOtters float\nL6: Otters eat."
    assert as_markdown(ask(notes, "geese")) == "## b [[wiki/b]]\nL4: Geese *fly*."


def test_a_line_that_starts_with_a_tag_is_a_passage(notes):
    notes.write("wiki/a.md", "Intro.\n\n#todo feed the otters\n")
    assert [passage.line for passage in ask(notes, "otters").hits[0].passages] == [3]


def test_index_only_does_not_claim_that_the_vault_has_no_answer(notes):
    assert names(ask(notes, "blocks", index_only=True)) == ["wiki/paging"]
    result = ask(notes, "waste", index_only=True)
    assert not result.complete
    assert as_markdown(result) == "No match.\nSearched the index alone, as asked. Leave out --index-only for more."


def test_index_only_counts_the_picks_past_the_limit(notes):
    result = ask(notes, "blocks jobs", index_only=True, limit=1)
    assert (len(result.hits), result.more) == (1, 1)


@pytest.mark.parametrize("line", ["[[paging]], [[queue]]", "| [[gone]] | [Queue](queue.md) |"])
def test_any_link_on_an_index_line_can_be_picked(notes, line):
    notes.write("wiki/index.md", line)
    assert names(ask(notes, "queue", index_only=True))[0] == "wiki/queue"


def test_a_query_builds_no_cache_and_changes_no_file(vault, home):
    vault.apply(page("concepts/paging", body="Blocks."))
    shutil.rmtree(home / "cache")
    before = {file: file.stat().st_mtime_ns for file in vault.root.rglob("*")}
    result = ask(vault, "paging")
    assert names(result) == ["wiki/concepts/paging"]
    assert not result.complete and "vaultkit reindex" in result.note
    assert not (home / "cache").exists()
    assert {file: file.stat().st_mtime_ns for file in vault.root.rglob("*")} == before


def test_a_bare_folder_is_searched_by_file_name_until_it_is_indexed(folder):
    folder.write("pets/Sea otters.md", b"\xef\xbb\xbf# Sea otters\r\n\r\nThey eat urchins.\r\n")
    result = ask(folder, "otter")
    assert names(result) == ["pets/Sea otters"] and "file names" in result.note
    ops.reindex(vault=folder.root)
    assert as_markdown(ask(folder, "urchin")) == "## Sea otters [[pets/Sea otters]]\nL3: They eat urchins."
    assert list(folder.files()) == ["pets/Sea otters.md"]


def test_an_empty_folder_has_no_match(folder):
    assert ask(folder, "anything").hits == []


def test_all_labels_each_hit_with_its_vault(notes, monkeypatch):
    Vault(ops.global_vault()).write("memory.md", "Memory is dear.\n")
    result = ask(notes, "memory", all_vaults=True)
    assert {(hit.vault, hit.page) for hit in result.hits} == {("project", "wiki/paging"), ("global", "memory")}
    assert not result.complete and result.note.startswith("The global vault:")
    printed = run("query", "memory", "--all", "--global", cwd=notes.root, env={"VAULTKIT_VAULT": str(notes.root)})
    assert "(project vault)" in printed.stdout and "(global vault)" in printed.stdout


def test_all_works_with_one_vault(notes):
    assert [hit.vault for hit in ask(notes, "waste", all_vaults=True).hits] == ["project"]


@pytest.mark.parametrize(
    ("text", "options"), [(" ", {}), ("x" * 10_001, {}), ("x", {"limit": 0}), ("x", {"budget": 49})], ids=range(4)
)
def test_a_wrong_call_is_refused(notes, text, options):
    with pytest.raises(UsageError):
        ask(notes, text, **options)


def test_a_passage_from_a_pdf_gives_its_page(vault):
    filler = "\n".join(["Nothing of note is said on this line."] * 13) + "\n"
    pages = [pdfs.page(filler), pdfs.scan(), pdfs.page("A lookup takes 12 ms"), pdfs.page("on a warm cache")]
    ops.ingest(pdfs.pdf(*pages), changes={"source": {"title": "Paper", "summary": "Timings"}}, vault=vault.root)

    result = ask(vault, "lookup")

    assert [(each.file, each.page) for each in result.hits[0].passages] == [("raw/paper.pdf.txt", 3)]
    assert "raw/paper.pdf.txt L15, p3: A lookup takes 12 ms\n[p4] on a warm cache" in as_markdown(result)
