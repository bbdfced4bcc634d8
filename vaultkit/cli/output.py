"""Printing: text that is safe for a terminal, JSON, and progress."""

import contextlib
import dataclasses
import errno
import json
import os
import re
import sys
from collections.abc import Callable, Iterator
from typing import Any, TextIO

import click


def echo(text: str, err: bool = False) -> None:
    _print(_harmless(text), sys.stderr if err else sys.stdout)


def echo_json(value: Any) -> None:
    _print(_json(value), sys.stdout)


def printed(value: Any, render: Callable[[Any], str]) -> str:
    """What `emit` puts on standard output, with the escapes that its encoding needs."""
    text, encoding = _json(value) if wants_json() else _harmless(render(value)), sys.stdout.encoding or "utf-8"
    return text.encode(encoding, "backslashreplace").decode(encoding)


def _harmless(text: str) -> str:
    # A page must not be able to drive the terminal.
    return re.sub(r"[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f]|\r(?!\n)", "\ufffd", text)


def _json(value: Any) -> str:
    def plain(item: Any) -> Any:
        return vars(item) if dataclasses.is_dataclass(item) else str(item)

    is_utf8 = (sys.stdout.encoding or "").lower().replace("-", "") == "utf8"
    return json.dumps(value, default=plain, ensure_ascii=not is_utf8)


def _print(text: str, stream: TextIO) -> None:
    try:
        print(text, file=stream, flush=True)
    except OSError as error:
        # A reader that left, such as `head`, must not change the exit code. Windows reports it as EINVAL.
        if error.errno not in (errno.EPIPE, errno.EINVAL):
            raise
        with open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), stream.fileno())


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
