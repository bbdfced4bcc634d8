"""What a query opens and imports, watched from inside a real process."""

import json
import subprocess
import sys
from pathlib import Path

from vaultkit import ops

WATCHED = """
import atexit, json, sys
opened = []
sys.addaudithook(lambda event, args: event == "open" and opened.append(str(args[0])))
atexit.register(lambda: print(json.dumps([opened, list(sys.modules)]), file=sys.stderr))
from vaultkit.cli import main
main()
"""


def watch(vault, *arguments):
    command = [sys.executable, "-c", WATCHED, "query", "--json", "--vault", vault.root, *arguments]
    done = subprocess.run(command, capture_output=True, check=True)
    opened, modules = json.loads(done.stderr)
    assert not {"git", "networkx", "mcp", "pydantic"} & set(modules)
    inside = {Path(file).relative_to(vault.root).as_posix() for file in opened if Path(file).is_relative_to(vault.root)}
    # Folders are opened to list them.
    files = {path for path in inside if not (vault.root / path).is_dir()}
    return {hit["page"] + ".md" for hit in json.loads(done.stdout)["hits"]}, files


def test_a_pdfs_text_is_opened_only_to_number_the_page_of_a_passage(folder):
    folder.write("SCHEMA.md", "---\nformat: 1\n---\n")
    for name, raw, text in (("a", "raw/a.pdf", "Moles dig.\n\fOtters swim.\n"), ("b", "raw/b.docx", "Herons wade.\n")):
        folder.write(raw, b"%PDF-1.4" if name == "a" else b"PK\0")
        folder.write(f"{raw}.txt", text)
        folder.write(f"wiki/{name}.md", f"---\nkind: source\nsourceFile: {raw}\n---\n")
    ops.reindex(vault=folder.root)

    assert watch(folder, "herons") == ({"wiki/b.md"}, {"SCHEMA.md"})
    assert watch(folder, "otters") == ({"wiki/a.md"}, {"SCHEMA.md", "raw/a.pdf.txt"})


def test_a_query_on_a_thousand_pages_opens_only_what_it_must(folder):
    about = {f"wiki/p{n}": "Otter habits" if n < 3 else "Heron habits" for n in range(1000)}
    for name, summary in about.items():
        folder.write(f"{name}.md", f"---\nsummary: {summary}\n---\nNotes on {summary}.\n")
    folder.write("wiki/index.md", "".join(f"- [[{name}]] — {summary}\n" for name, summary in about.items()))
    folder.write("SCHEMA.md", "---\nformat: 1\n---\n")
    folder.write("raw/paper.md", "Otter habits.\n")
    otters, always = {"wiki/p0.md", "wiki/p1.md", "wiki/p2.md"}, {"SCHEMA.md", "wiki/index.md"}

    assert watch(folder, "otter habits") == (otters, always | otters)
    returned, opened = watch(folder, "heron", "--limit", "4")
    assert len(returned) == 4 and opened == always | returned

    ops.reindex(vault=folder.root)
    assert watch(folder, "otter habits") == (otters, {"SCHEMA.md"})
    assert watch(folder, "otter habits", "--index-only") == (otters, always | otters)
    folder.write("wiki/p500.md", "Badgers dig.\n")
    folder.write("wiki/p501.md", "Moles too.\n")
    assert watch(folder, "badger") == ({"wiki/p500.md"}, {"SCHEMA.md", "wiki/p500.md", "wiki/p501.md"})
    assert watch(folder, "badger") == ({"wiki/p500.md"}, {"SCHEMA.md"})
