"""The `- rel:: [[page]] — note` lines under Related."""

import re
from collections.abc import Iterator

from vaultkit.change.changeset import Relation
from vaultkit.change.plan import Plan
from vaultkit.errors import Refused
from vaultkit.text import inline, sections
from vaultkit.text.lines import splice_all
from vaultkit.text.names import one_line, page_name
from vaultkit.wiki.page import Item

HEADINGS = ("related", "related pages", "relations", "see also", "entities & concepts")


def add(plan: Plan, path: str, relation: Relation) -> None:
    text = plan.open(path)
    found = plan.find(relation.page)
    if len(found) > 1:
        raise Refused(
            f"`{relation.page}` fits {len(found)} pages: {', '.join(map(page_name, found[:5]))}. Give one path."
        )
    if found and (found[0] == path or any(_lines(plan, path, found[0], relation.rel))):
        return
    # A name that fits no page goes in as it is, and the gate offers the closest one.
    name = page_name(found[0]) if found else re.sub(r"[\[\]]", "", one_line(relation.page)) or "?"
    line = f"- {relation.rel}:: " if relation.rel else "- "
    line += inline.link_to(name)
    line += f" — {one_line(relation.note)}" if relation.note and relation.note.strip() else ""
    line += f" (weight:: {relation.weight:.15g})" if relation.weight is not None else ""
    line += f" (by:: {inline.as_literal(one_line(relation.by))})" if relation.by else ""
    plan.write(path, sections.add_item(text, line + "\n", "Related", HEADINGS))


def remove(plan: Plan, path: str, given: Relation | str) -> None:
    relation = Relation(page=given) if isinstance(given, str) else given
    text = plan.open(path)
    found = plan.find(relation.page)
    lines = _lines(plan, path, found[0] if len(found) == 1 else relation.page.strip("[]"), relation.rel)
    plan.write(path, splice_all(text, [(item.start, item.end, "") for item in lines]))


def _lines(plan: Plan, path: str, target: str, rel: str | None) -> Iterator[Item]:
    """The relation lines to a page, or to a broken link's text. With no `rel`, those of any relation."""
    page = plan.page(path)
    firsts = {link.line: link for link in reversed(page.links)}
    for item in page.items:
        link = firsts.get(item.line)
        if not link or not (link.rel or set(HEADINGS) & set(item.headings)):
            continue
        if (not rel or rel == link.rel) and (plan.target(link, path) or link.target) == target:
            yield item
