"""config.toml, in vaultkit's home. It is the user's alone: no vault and no tool can change it."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from vaultkit import config
from vaultkit.errors import UsageError

_TYPES = {str: "text in quotes", int: "a whole number", float: "a number", bool: "true or false", list: "a list"}


def file() -> Path:
    return config.home() / "config.toml"


def section(name: str, defaults: Mapping[str, Any]) -> dict[str, Any]:
    """One table, with its defaults filled in. An unknown key, or a value of another type, is an error."""
    try:
        given = tomllib.loads(file().read_text(encoding="utf-8-sig")).get(name, {}) if file().exists() else {}
    except ValueError as error:
        raise UsageError(f"{file()} is not valid TOML: {error}.") from None
    if not isinstance(given, dict):
        raise UsageError(f"In {file()}, `{name}` must be a table: [{name}].")
    for key, value in given.items():
        if key not in defaults:
            raise UsageError(f"In {file()}, [{name}] has no setting `{key}`. It takes {', '.join(defaults)}.")
        wanted = type(defaults[key])
        if type(value) is not wanted and (wanted, type(value)) != (float, int):
            raise UsageError(f"In {file()}, `{key}` under [{name}] must be {_TYPES[wanted]}, not {value!r}.")
    return {**defaults, **given}
