import os
import sys

import pytest

from vaultkit import ops


def found(folder, text):
    return [hit.page for hit in ops.query(text, vault=folder.root).hits]


def test_the_cache_follows_edits_renames_and_deletions(folder):
    file = folder.write("a.md", "otter")
    ops.reindex(vault=folder.root)
    file.write_text("heron")
    assert (found(folder, "otter"), found(folder, "heron")) == ([], ["a"])
    file = file.rename(folder.root / "b.md")
    assert found(folder, "heron") == ["b"]
    file.unlink()
    assert found(folder, "heron") == []


@pytest.mark.skipif(os.name == "nt", reason="needs the POSIX change time")
def test_an_edit_that_keeps_size_and_time_is_seen(folder):
    file = folder.write("a.md", "otter")
    ops.reindex(vault=folder.root)
    before = file.stat()
    file.write_text("heron")
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert found(folder, "heron") == ["a"]


def test_a_query_survives_a_damaged_cache_and_reindex_repairs_it(folder, home):
    folder.write("otter.md", "Floats.")
    ops.reindex(vault=folder.root)
    (file,) = (home / "cache").rglob("*.sqlite")
    file.write_bytes(b"rubbish" * 100)
    assert found(folder, "otter") == ["otter"]
    assert file.read_bytes() == b"rubbish" * 100
    ops.reindex(vault=folder.root)
    assert found(folder, "floats") == ["otter"]


def test_half_a_character_in_a_canvas_stops_nothing(folder):
    folder.write("map.canvas", r'{"nodes": [{"file": "\ud800.md"}, {"file": "a.md"}]}')
    folder.write("a.md", "Text")
    assert ops.show("a", vault=folder.root).backlinks == ["map.canvas"]


@pytest.mark.skipif(sys.platform != "linux", reason="needs file names that are not UTF-8")
def test_a_file_name_that_is_not_utf8_stops_nothing(folder):
    folder.write("otter caf\udce9.md", "Text")
    folder.write("otter.md", "Text")
    assert found(folder, "otter") == ["otter"]
    assert len(ops.list_pages(vault=folder.root).pages) == 2
