"""Read SCHEMA.md. What cannot be understood is recorded as a flaw, and the rest still holds."""

import re
from typing import Any

import yaml

from vaultkit import config
from vaultkit.store.files import is_inside
from vaultkit.text import frontmatter
from vaultkit.text.blocks import Block, blocks
from vaultkit.text.lines import with_line_feeds
from vaultkit.text.sections import heading_key, under_headings
from vaultkit.text.values import as_list, as_text
from vaultkit.wiki.page import Flaw
from vaultkit.wiki.parse import file_flaws
from vaultkit.wiki.schema import Rules, Schema


def parse_schema(data: bytes) -> Schema:
    if len(data) > config.MAX_PAGE_BYTES:
        return Schema(flaws=(Flaw(1, "", "the file is larger than the limit of 5 MB, and was not read"),))
    text = with_line_feeds(data.decode(errors="replace"))
    front = frontmatter.read(text)
    flaws = list(file_flaws(data, front))
    outline = list(under_headings(blocks(text, front.body_start)))

    def section(name: str, *kinds: str) -> list[Block]:
        return [b for keys, b in outline if b.kind in kinds and any(k.lstrip("0123456789. ") == name for k in keys)]

    def said(block: Block) -> str:
        return re.sub(r"^(?:[-+*]|\d+[.)]) ", "", " ".join(text[block.start : block.end].split()))

    def listed(name: str) -> list[list[str]]:
        return [spans for block in section(name, "item") if (spans := re.findall("`([^`]+)`", said(block)))]

    def inside(key: str, path: str) -> bool:
        fits = is_inside(path) and not re.match(r"raw(/|$)|\.|schema\.md$", path, re.IGNORECASE) and "/." not in path
        if not fits or (key in ("index", "log") and not path.lower().endswith(".md")):
            flaws.append(Flaw(1, f"{key} {path}", f"`{path}` cannot be the place of `{key}`"))
            return False
        return True

    def folder(key: str, path: str) -> str | None:
        path = path.removeprefix("./").rstrip("/")
        if path in ("", "."):
            return ""
        return path + "/" if inside(key, path) else None

    version = as_text(front.values.get("format")) or "1"
    if not re.fullmatch(r"[0-9]{1,6}", version):
        flaws.append(Flaw(1, "format", f"`format` must be a whole number, not `{version}`"))
        version = "1"
    kinds = []
    for name, *more in listed("page kinds"):
        is_path = bool(more) and ("/" in more[0] or "<" in more[0])
        place = folder(name, re.sub(r"[^/]*<.*|[^/]*\.md$", "", more[0])) if is_path else None
        kinds.append((name.lower(), "?" if place is None else place))
    fences = [b for b in section("hard rules", "code") if re.match(r"\s*(```+|~~~+)\s*ya?ml", said(b), re.IGNORECASE)]
    log = as_text(front.values.get("log"))
    return Schema(
        format=int(version),
        pages=folder("pages", as_text(front.values["pages"])) if "pages" in front.values else None,
        indexes=tuple(path for path in as_list(front.values.get("index")) if inside("index", path)),
        log=log if log and inside("log", log) else "",
        required=tuple(as_list(front.values.get("required", ["kind", "title"]))),
        scope=" ".join(said(block) for block in section("scope", "paragraph", "item")),
        kinds=tuple(kinds),
        source_kinds=tuple(spans[0].lower() for spans in listed("source kinds")),
        entity_types=tuple(spans[0].lower() for spans in listed("entity types")),
        rules=_rules(text, fences, flaws),
        prose_rules=tuple(said(block) for name in ("hard rules", "workflows") for block in section(name, "item")),
        flaws=tuple(flaws),
    )


def _rules(text: str, fences: list[Block], flaws: list[Flaw]) -> Rules:
    if not fences:
        return Rules()
    block = fences[0]
    flaws += [Flaw(extra.line, "rules", "Hard rules may hold only one `yaml` block") for extra in fences[1:]]
    source = re.sub(r"(?m)^\s*(```|~~~).*", "", text[block.start : block.end])
    try:
        given = frontmatter.load(source) or {}
    except (yaml.YAMLError, frontmatter.PastLimit):
        given = None
    if not isinstance(given, dict):
        flaws.append(Flaw(block.line, "rules", "the `yaml` block under Hard rules is not valid `rule: value` YAML"))
        return Rules()
    rules: dict[str, Any] = {}
    for name, value in given.items():
        try:
            rules[name] = _rule(name, value)
        except ValueError as error:
            flaws.append(Flaw(block.line, name, f"the rule `{name}` {error}"))
    return Rules(**rules)


def _rule(name: str, value: Any) -> Any:
    if name in ("require", "values"):
        if not isinstance(value, dict):
            raise ValueError("must map each name to a list")
        return {key.lower() if name == "require" else key: as_list(items) for key, items in value.items()}
    if name in ("forbid", "single_valued", "claim_headings"):
        if isinstance(value, dict):
            raise ValueError("must be a list")
        return tuple(heading_key(item) if name == "claim_headings" else item for item in as_list(value))
    if name == "max_words":
        if not re.fullmatch(r"[0-9]{1,9}", as_text(value)):
            raise ValueError("must be a whole number")
        return int(as_text(value))
    if name == "cite_claims":
        if as_text(value).lower() not in ("true", "false", "yes", "no"):
            raise ValueError("must be true or false")
        return as_text(value).lower() in ("true", "yes")
    raise ValueError(f"is unknown; the rules are {', '.join(Rules._fields)}")
