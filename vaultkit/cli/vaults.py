"""init, use, path, schema and completion."""

import json
import sys
from pathlib import Path
from typing import Any

import click

from vaultkit import ops
from vaultkit.cli.options import INPUT_FILE, common, examples, input_bytes, input_text, reads, writes
from vaultkit.cli.output import echo, emit, progress
from vaultkit.errors import NoVault, UsageError
from vaultkit.report import results


@click.command(epilog=examples("init", "init --global --yes", "init ~/notes --answers answers.json"))
@click.argument("folder", metavar="[DIR]", required=False, type=click.Path())
@click.option(
    "--answers",
    metavar="FILE",
    type=INPUT_FILE,
    help="Take the interview's answers from a JSON file, or - for standard input.",
)
@click.option("--yes", "-y", is_flag=True, help="Take the default answers.")
@writes
def init(folder: str | None, answers: str | None, yes: bool, vault: Path | None, options: "ops.WriteOptions") -> None:
    """Make a vault, or adopt a folder of notes without changing one.

    With DIR, the vault lies there, and this project is bound to it.
    """
    if folder and vault:
        raise click.UsageError("Give DIR, --vault or --global, and only one of them.")
    given: Any = None
    if answers:
        try:
            given = json.loads(input_bytes(answers))
        except (ValueError, RecursionError) as error:
            raise UsageError(f"{answers} is not valid JSON: {error}.") from None
    elif not yes and not _has_schema(folder or vault):
        given = _interview()
    with progress("Indexing") as report:
        result = ops.init(folder or vault, answers=given, bind=bool(folder), options=options, progress=report)
    here = Path.cwd()
    has_notes = (
        not (folder or vault)
        and result.vault != here.resolve()
        and any((here / name).is_dir() for name in (".obsidian", "wiki"))
    )
    hint = "\nThis folder seems to hold notes. To adopt those instead, run `vaultkit init .`." * has_notes
    emit(result, lambda result: results.init(result) + hint)


def _has_schema(vault: str | Path | None) -> bool:
    try:
        ops.schema(vault=vault)
    except NoVault:
        return False
    return True


def _interview() -> dict[str, Any]:
    if not sys.stdin.isatty():
        raise UsageError(
            "init asks five questions, and there is no terminal. Pass --answers FILE, or --yes for the defaults."
        )
    usual = ops.Answers()

    def ask(question: str, default: str) -> str:
        return str(click.prompt(question, default=default, err=True))

    def ask_lines(question: str, defaults: Any) -> list[str]:
        echo(
            "\n".join(
                [
                    question,
                    *(f"  - {line}" for line in defaults),
                    "Add your own, one a line. An empty line goes on.",
                ]
            ),
            err=True,
        )
        return [
            *defaults,
            *iter(lambda: click.prompt("  -", "", show_default=False, prompt_suffix=" ", err=True), ""),
        ]

    return {
        "scope": ask("1/5 What is this vault for?", usual.scope),
        "source_kinds": ask("2/5 Which kinds of source will go in?", ", ".join(usual.source_kinds)),
        "entity_types": ask("3/5 Which types of thing deserve a page?", ", ".join(usual.entity_types)),
        "workflows": ask_lines("4/5 How should the agent work?", usual.workflows),
        "hard_rules": ask_lines("5/5 Which rules must never be broken?", usual.hard_rules),
    }


@click.command(epilog=examples("use ~/notes"))
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False))
@common
def use(folder: str) -> None:
    """Bind this project to a vault."""
    emit(ops.use(folder), lambda result: f"This project now uses {result.vault}")


@click.command(epilog=examples("path", "path --global"))
@reads
def path(vault: Path | None) -> None:
    """Print the vault's folder."""
    emit(ops.path(vault=vault), lambda result: str(result.vault))


@click.command(epilog=examples("schema", "schema --set SCHEMA.new.md"))
@click.option(
    "--set",
    "file",
    metavar="FILE",
    type=INPUT_FILE,
    help="Replace SCHEMA.md with this file, or - for standard input.",
)
@writes
def schema(file: str | None, vault: Path | None, options: "ops.WriteOptions") -> None:
    """Print SCHEMA.md, or replace it in one logged operation."""
    if file:
        emit(ops.set_schema(input_text(file), vault=vault, options=options), results.write)
    else:
        emit({"text": ops.schema(vault=vault)}, lambda result: result["text"].removesuffix("\n"))


@click.command(
    epilog=examples("completion bash >> ~/.bashrc", "completion fish > ~/.config/fish/completions/vaultkit.fish")
)
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
def completion(shell: str) -> None:
    """Print the script that completes commands, flags and page names."""
    from click.shell_completion import get_completion_class

    completer = get_completion_class(shell)
    assert completer
    echo(completer(click.get_current_context().find_root().command, {}, "vaultkit", "_VAULTKIT_COMPLETE").source())
