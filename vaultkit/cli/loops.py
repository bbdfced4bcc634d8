"""loop and its commands."""

from pathlib import Path
from typing import Any

import click

from vaultkit import ops
from vaultkit.cli.options import INPUT_FILE, examples, input_text, reads, writes
from vaultkit.cli.output import emit
from vaultkit.report import results


@click.group(epilog=examples("loop list"))
def loop() -> None:
    """Research loops, which an agent runs with /graph-loop."""


@loop.command("list", epilog=examples("loop list"))
@reads
def list_loops(vault: Path | None) -> None:
    """List the vault's loops, and the templates."""
    emit(ops.list_loops(vault=vault), _listed)


def _listed(result: "ops.Loops") -> str:
    loops = [
        f"  {each.name}: passes {each.passes}, seen {each.seen}, lessons {each.lessons}; next run {each.next_run}"
        for each in result.loops
    ]
    templates = [f"  {name}: {summary}" for name, summary in result.templates.items()]
    return "\n".join(["Loops:", *(loops or ["  none yet"]), "Templates:", *templates])


@loop.command(epilog=examples('loop new paper-discovery --name caching --topics "cache eviction, admission"'))
@click.argument("template")
@click.option("--name", required=True, help="The loop's name.")
@click.option("--topics", required=True, help="What it is about, and where to look.")
@writes
def new(**given: Any) -> None:
    """Make a loop from a template."""
    emit(ops.new_loop(**given), results.write)


@loop.command(epilog=examples("loop export caching --out caching.md"))
@click.argument("name")
@click.option("--out", metavar="FILE", type=click.Path(dir_okay=False, path_type=Path), help="Write to this file.")
@reads
def export(name: str, out: Path | None, vault: Path | None) -> None:
    """Print a loop without the state that it has gathered."""
    text = ops.export_loop(name, vault=vault)
    if out:
        out.write_bytes(text.encode())
    emit({"text": text}, lambda _: f"Wrote {out}" if out else text.removesuffix("\n"))


@loop.command("import", epilog=examples("loop import caching.md --name caching-2"))
@click.argument("file", type=INPUT_FILE)
@click.option("--name", help="Give it another name.")
@writes
def import_loop(file: str, **given: Any) -> None:
    """Add a loop that was exported."""
    emit(ops.import_loop(input_text(file), **given), results.write)
