"""`vaultkit ingest` of a PDF beside bare text extraction, as whole processes. Use one of about 300 pages."""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from timing import Cost, measure, median

_BARE = """
import sys, pypdfium2
texts = [page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(sys.argv[1])]
print(len(texts), "pages")
"""
_MEGABYTES = 300


def ingest(file: Path) -> Cost:
    vaultkit = shutil.which("vaultkit", path=Path(sys.executable).parent) or "vaultkit"
    with tempfile.TemporaryDirectory() as folder:
        env = {**os.environ, "VAULTKIT_HOME": f"{folder}/home", "VAULTKIT_CACHE": f"{folder}/cache"}
        subprocess.run([vaultkit, "init", "--global", "--yes"], env=env, check=True, capture_output=True)
        cost = measure([vaultkit, "ingest", file.resolve(), "--global"], env=env)
        if not any(Path(folder).rglob("*.pdf.txt")):
            raise SystemExit(f"The text of {file} was not filed.")
        return cost


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    passed = True
    for file in options.files:
        runs = [(measure([sys.executable, "-c", _BARE, file], "pages"), ingest(file)) for _ in range(options.runs)]
        bare, whole = map(median, zip(*runs, strict=True))
        limit = Cost(3 * bare.wall + 1, 3 * bare.cpu + 1, _MEGABYTES)
        for name, cost in (("extraction", bare), ("ingest", whole), ("limit", limit)):
            print(f"{file.name}, {name}: {cost.wall:.2f} s, {cost.cpu:.2f} s of CPU, {cost.megabytes:.0f} MB")
        passed &= all(used <= allowed for used, allowed in zip(whole, limit, strict=True))
    raise SystemExit(not passed)


if __name__ == "__main__":
    main()
