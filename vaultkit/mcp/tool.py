"""What a tool is: a model of its arguments, whose docstring describes it and whose `call` answers it."""

import inspect
import json
from abc import abstractmethod
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, ClassVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, WithJsonSchema

from vaultkit import ops
from vaultkit.change.changeset import Changeset
from vaultkit.errors import UsageError
from vaultkit.text.sentences import pieces

# pi cuts a result at about 20 KB.
REPLY_BYTES = 15_000


@dataclass(frozen=True)
class Session:
    """The vault that the server was started on, if one was named, and the client's name."""

    vault: Path | str | None
    client: str


class Tool(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True)
    writes: ClassVar[bool] = False
    # Claude Code hides the other tools behind a search.
    always_load: ClassVar[bool] = False

    is_global: bool = Field(False, alias="global")

    def vault(self, session: Session) -> Path | str | None:
        return ops.global_vault() if self.is_global else session.vault

    @abstractmethod
    def call(self, session: Session) -> str: ...

    @classmethod
    def description(cls) -> str:
        return " ".join(inspect.cleandoc(cls.__doc__ or "").split())


class PagedTool(Tool):
    part: int = Field(1, ge=1)


class WritingTool(Tool):
    """`--allow-secret` is left out on purpose: only a person can pass it."""

    writes = True

    dry_run: bool = False
    auto: bool = False
    run: str | None = None
    by: str | None = None

    def options(self, session: Session) -> "ops.WriteOptions":
        return ops.WriteOptions(dry_run=self.dry_run, auto=self.auto, by=self.by or session.client, run=self.run)


def compact_schema(model: type[BaseModel]) -> dict[str, Any]:
    """A JSON schema with nothing that a model does not need. Every byte of it is sent with every request."""
    whole = model.model_json_schema()
    definitions = whole.get("$defs", {})

    def compact(node: dict[str, Any]) -> dict[str, Any]:
        if "$ref" in node:
            return compact(definitions[node["$ref"].rpartition("/")[2]])
        if "anyOf" in node:
            return compact(node["anyOf"][0])
        kept: dict[str, Any] = {key: node[key] for key in ("type", "enum", "required") if key in node}
        if "items" in node:
            kept["items"] = compact(node["items"])
        if "properties" in node:
            kept["properties"] = {name: compact(each) for name, each in node["properties"].items()}
        return kept

    return compact(whole)


def paged(text: str, part: int | None, how: str = "Ask for `part` {}") -> str:
    """One part of a long reply. With no `part` to ask for, as after a write, the rest is cut."""
    if len(text.encode(errors="replace")) <= REPLY_BYTES and part in (None, 1):
        return text
    # As Latin-1, a character is a byte. A cut falls after a blank, or else is moved to a character's start.
    parts, carried = [], b""
    for piece in pieces(text.encode(errors="replace").decode("latin-1"), REPLY_BYTES):
        data = carried + piece.encode("latin-1")
        parts.append(data.decode(errors="ignore"))
        carried = data[len(parts[-1].encode()) :]
    if part is None:
        return f"{parts[0]}\n\n[Cut here: the rest is too long to show.]"
    if part > len(parts):
        raise UsageError(f"There is no part {part}: the last is {len(parts)}.")
    more = f" {how.format(part + 1)} to go on." if part < len(parts) else ""
    return f"{parts[part - 1]}\n\n[Part {part} of {len(parts)}.{more}]"


def _parsed(value: Any) -> Any:
    """Models often send an object as a string of JSON."""
    return json.loads(value) if isinstance(value, str) else value


Object = Annotated[dict[str, Any], BeforeValidator(_parsed)]
# `ops` checks a changeset, and its messages name the repair.
Changes = Annotated[Object, WithJsonSchema(compact_schema(Changeset))]
