import pytest
from support import Vault, page

from vaultkit import ops
from vaultkit.errors import Refused


@pytest.fixture
def inbox(tmp_path):
    inbox = Vault(tmp_path / "inbox")
    for name, text in {"a.md": "Alpha is first.", "deep/b.txt": "Beta is next.", "copy.md": "Alpha is first."}.items():
        inbox.write(name, text)
    inbox.write("broken.docx", "Not a zip.")
    inbox.write(".hidden/c.md", "Hidden.")
    return inbox


def test_a_folder_goes_in_one_commit_a_file_and_a_failure_stops_nothing(vault, inbox):
    done = vault.run("ingest", inbox.root)
    assert done.returncode == 1
    assert "broken.docx cannot be read" in done.stdout and "2 filed, 1 already there, 1 failed." in done.stdout
    assert vault.subjects() == ["ingest: b", "ingest: a", "init: New vault"]


def test_a_second_run_resumes_and_a_run_can_be_undone(vault, inbox):
    def interrupt(done, total):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        ops.ingest_all([inbox.root], vault=vault.root, progress=interrupt)
    batch = ops.ingest_all([inbox.root], vault=vault.root)
    assert [each.source for each in batch.operations if each.commit] == ["wiki/sources/b"]
    assert ops.undo(run=batch.run, vault=vault.root).removed == ["wiki/sources/a", "wiki/sources/b"]


def test_a_file_dropped_into_raw_shows_in_status_and_is_filed_in_place(vault):
    vault.write(
        "raw/Clippings/A Post.md", "---\ntitle: A post\nsource: https://example.org/a\n---\nCaches are quick.\n"
    )
    assert ops.status(vault=vault.root).vaults[0].unfiled == ["raw/Clippings/A Post.md"]

    assert vault.run("ingest", "raw").returncode == 0

    status = ops.status(vault=vault.root).vaults[0]
    assert (status.unfiled, status.hand_edits, status.drafts) == ([], [], ["wiki/sources/a-post"])
    assert "sourceFile: raw/Clippings/A Post.md" in vault.read("wiki/sources/a-post.md")


def test_a_file_that_changed_is_a_new_version_and_a_reused_name_is_not(vault, inbox):
    file = inbox.write("spec.md", "The request timeout is 30 s for every client.")
    ops.ingest(
        file,
        changes={"pages": [page("concepts/x", claims=[{"text": "Thirty.", "quote": "is 30 s"}])]},
        vault=vault.root,
    )

    inbox.write("spec.md", "The request timeout is 60 s for every client.")
    assert '"Thirty." rests on "is 30 s"' in ops.ingest(file, vault=vault.root).warnings[1]
    inbox.write("spec.md", "Minutes from another meeting altogether.")
    assert ops.ingest(file, vault=vault.root).warnings == []
    assert str(inbox.root) not in vault.git("log", "--patch")


def test_a_raw_file_that_was_edited_is_not_taken_for_a_new_version(vault):
    vault.ingest("Note", "First words.")
    with pytest.raises(Refused, match="never change"):
        ops.ingest(vault.write("raw/note.md", "Other words."), vault=vault.root)
