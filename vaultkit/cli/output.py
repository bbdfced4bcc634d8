"""Printing: text that is safe for a terminal, JSON, and progress."""

import contextlib
import dataclasses
import json
import re
import sys
from collections.abc import Callable, Iterator
from typing import Any

import click


def echo(text: str, err: bool = False) -> None:
    # A page must not be able to drive the terminal.
    print(
        re.sub(r"[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f]|\r(?!\n)", "\ufffd", text),
        file=sys.stderr if err else sys.stdout,
        flush=True,
    )


def echo_json(value: Any) -> None:
    def plain(item: Any) -> Any:
        return vars(item) if dataclasses.is_dataclass(item) else str(item)

    is_utf8 = (sys.stdout.encoding or "").lower().replace("-", "") == "utf8"
    print(json.dumps(value, default=plain, ensure_ascii=not is_utf8), flush=True)


def emit(value: Any, render: Callable[[Any], str]) -> None:
    """Print a result, as JSON if the command was given `--json`."""
    if wants_json():
        echo_json(value)
    else:
        echo(render(value))


def wants_json() -> bool:
    return bool(click.get_current_context().meta.get("json"))


@contextlib.contextmanager
def progress(label: str, least: int = 200) -> Iterator[Callable[[int, int], None] | None]:
    """A callback that draws a bar on a terminal, once there proves to be enough work for one."""
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import Progress

    bar = Progress(console=Console(stderr=True), transient=True, redirect_stdout=sys.stdout.isatty())
    task = bar.add_task(label)

    def report(done: int, total: int) -> None:
        if total >= least:
            bar.start()
            bar.update(task, completed=done, total=total)

    try:
        yield report
    finally:
        if bar.live.is_started:
            bar.stop()
