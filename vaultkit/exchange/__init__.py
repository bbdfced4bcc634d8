"""Whole vaults in and out: one file a format."""

import importlib
from collections.abc import Callable
from typing import Any

from vaultkit.errors import UsageError

# Each format is the module of its name, loaded on demand. To import, it has `load(path)`, which reads the
# files and returns what to do to a plan. To export, it has `dump(snapshot)`, which returns the text.
FORMATS = {
    "bibtex": ("load",),
    "ris": ("load",),
    "mindgap": ("load", "dump"),
    "mindgardener": ("load",),
    "graphml": ("dump",),
    "mermaid": ("dump",),
}


def handler(name: str, function: str) -> Callable[..., Any]:
    able = [each for each, functions in FORMATS.items() if function in functions]
    if name.lower() not in able:
        verb = "import" if function == "load" else "export"
        raise UsageError(f"vaultkit cannot {verb} `{name}`. The formats are {', '.join(able)}.")
    found: Callable[..., Any] = getattr(importlib.import_module(f"{__name__}.{name.lower()}"), function)
    return found
