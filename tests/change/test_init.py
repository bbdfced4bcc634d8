import os

import pytest
from support import Vault, git, page, run

from vaultkit import ops
from vaultkit.errors import Refused, UsageError

PLUGIN_VAULT = {
    "SCHEMA.md": """
        # Schema

        ## Page kinds
        - `source` — `wiki/sources/<slug>.md`
        - `decision` — `wiki/decisions/<slug>.md`
        """,
    "raw/x.md": "We chose queues for their back pressure.\n",
    "wiki/index.md": "# Index\n\n- [[sources/x]] — Meeting\n- [[decisions/queues]] — Use queues\n",
    "wiki/log.md": "# Log\n\n## [2026-01-02] ingest | Meeting\n",
    "wiki/sources/x.md": "---\nkind: source\ntitle: Meeting\nsourceFile: raw/x.md\n---\nLed to [[decisions/queues]].\n",
    "wiki/decisions/queues.md": """
        ---
        kind: decision
        title: Use queues
        sources: [sources/x]
        ---
        ## Claims
        - Queues push back. [[sources/x]] ^[raw:"their back pressure"]
        """,
}


def test_a_new_vault_is_one_clean_commit_and_a_second_init_changes_nothing(vault):
    assert {"SCHEMA.md", "wiki/index.md", "wiki/log.md", ".gitattributes"} <= set(vault.files())
    assert (vault.git("status", "--porcelain"), vault.lint()) == ("", [])
    again = ops.init(vault.root, answers={"scope": "Other"})
    assert (again.op, vault.subjects()) == (None, ["init: New vault"])
    assert "answers were not used" in again.warnings[0]


def test_answers_make_the_schema_and_the_folder_is_bound(folder, home):
    text = '\ufeff{"Scope": "Bees for $5", "entityTypes": "Hive, queen",\r\n "page_kinds": ["study"]}'
    (home / "answers.json").write_bytes(text.encode())
    assert run("init", folder.root, "--answers", home / "answers.json").returncode == 0
    assert ops.status().vaults[0].scope == "Bees for $5"
    assert folder.apply(page("studies/a"), page("entities/b", fields={"entityType": "hive"})).op


@pytest.mark.parametrize("answers", [[], {"colour": "red"}, {"scope": 1}, {"workflows": [1]}, {"rules": "none"}])
def test_bad_answers_make_nothing(home, answers):
    with pytest.raises(UsageError, match="answer"):
        ops.init(home / "new", answers=answers)
    assert not (home / "new").exists()


def test_a_dry_run_makes_nothing(home):
    assert "+++ b/SCHEMA.md" in ops.init(options=ops.WriteOptions(dry_run=True)).diff
    assert not (home / ".memory-graph").exists()


def test_a_plain_folder_is_adopted_with_every_note_in_sight(folder):
    folder.write("Top.md", b"\xef\xbb\xbf# Top\r\n[[Soup]]\r\n")
    folder.write("Recipes/Soup.md", "---\ntype: recipe\n---\nHot.\n")
    before = folder.files()
    folder.init()
    assert before.items() <= folder.files().items() and folder.git("status", "--porcelain") == ""
    (folder.root / "wiki").mkdir()
    assert ops.status(vault=folder.root).vaults[0].kinds == {"note": 1, "recipe": 1}
    assert folder.errors() == folder.lint("SCHEMA-DRIFT") == []


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX names and links")
def test_odd_names_and_links_do_not_stop_an_adoption(folder, home):
    for name in ("Q: why.md", "Icon\r", "back\\slash.md"):
        folder.write(name, "Text.\n")
    (folder.root / "linked").symlink_to(home)
    assert folder.init().git("status", "--porcelain") == ""


def test_a_refused_adoption_leaves_the_folder_as_it_was(folder):
    folder.write("keys.md", "ghp" + "_" + "a1B2" * 9)
    with pytest.raises(Refused, match="GitHub token"):
        folder.init()
    assert os.listdir(folder.root) == ["keys.md"]


def test_inside_a_larger_repository(folder):
    folder.git("init")
    folder.write("notes/a.md", "# A\n")
    folder.git("add", ".")
    folder.git("commit", "-m", "Start")
    folder.write("main.py", "pass")
    folder.git("add", ".")
    notes = Vault(folder.root / "notes").init()
    notes.write("a.md", "# A\n\nTyped.\n")
    notes.apply({"page": "a", "claims": [{"text": "It holds."}]})
    assert [subject.split(":")[0] for subject in folder.subjects()] == ["apply", "edit", "init", "Start"]
    assert folder.git("status", "--porcelain") == "A  main.py"
    assert git(ops.init(folder.root / "new").vault, "log", "--format=%s") == "init: New vault"


def test_a_vault_of_the_plugin_is_read_and_adopted_unchanged(folder):
    for path, text in PLUGIN_VAULT.items():
        folder.write(path, text)
    before = folder.files()
    assert "wiki/decisions/queues" in [hit["page"] for hit in folder.json("query", "queues")["hits"]]
    assert (folder.lint(), folder.files()) == ([], before)
    folder.init()
    assert before.items() <= folder.files().items()
    assert set(folder.files()) - set(before) == {".gitignore", ".gitattributes"}
    assert (folder.lint(), folder.git("status", "--porcelain")) == ([], "")
    assert folder.apply(page("decisions/retries")).created == ["wiki/decisions/retries"]
