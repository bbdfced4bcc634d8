"""Writes commands.md from the commands' own help. Run it with `make docs`."""

import inspect
from collections.abc import Iterator
from pathlib import Path

import click

from vaultkit.cli import COMMANDS, vaultkit

SHARED = {
    "vault": ("--vault", "--global"),
    "output": ("--json", "--debug"),
    "write": ("--dry-run", "--auto", "--by", "--run", "--allow-secret"),
}
INTRODUCTION = """# Commands

<!-- Written by `make docs`. Change the commands' help instead. -->

The examples run on the demo vault (`python examples/demo.py DIR`), with files of your own where they name any.

Options go after the command's name. The exit code is 0 when all is well, 1 when lint failed or a write was
refused, 2 for a wrong call or no vault, and 3 for a bug. With `--json`, a failure prints
`{"error": {"code", "message", "problems": []}}`.
"""


def table(options: list[click.Option], context: click.Context) -> Iterator[str]:
    if options:
        yield "| Option | Does |\n|---|---|"
        for names, does in filter(None, (option.get_help_record(context) for option in options)):
            cells = (cell.replace("|", "\\|") for cell in (f"`{names}`", " ".join(does.split())))
            yield f"| {' | '.join(cells)} |"
        yield ""


def section(command: click.Command, context: click.Context) -> Iterator[str]:
    context = click.Context(command, context, command.name)
    if isinstance(command, click.Group):
        for each in command.commands.values():
            yield from section(each, context)
        return
    options = [param for param in command.params if isinstance(param, click.Option)]
    usage = " ".join([context.command_path, *command.collect_usage_pieces(context)[1:]])
    yield f"### `{usage}`\n\n{inspect.cleandoc(command.help or '')}\n"
    yield from table([o for o in options if not any(o.opts[0] in names for names in SHARED.values())], context)
    if groups := [group for group, names in SHARED.items() if any(o.opts[0] == names[0] for o in options)]:
        yield f"Shared options: {', '.join(groups)}.\n"
    yield "```sh\n" + "\n".join(line.strip() for line in (command.epilog or "").splitlines()[2:]) + "\n```\n"


def reference() -> str:
    context = click.Context(vaultkit, info_name="vaultkit")
    commands = {
        name: command for name in vaultkit.list_commands(context) if (command := vaultkit.get_command(context, name))
    }
    lines = [INTRODUCTION]
    for group, names in SHARED.items():
        shared = [o for o in commands["apply"].params if isinstance(o, click.Option) and o.opts[0] in names]
        lines += [f"Shared {group} options:\n", *table(shared, context)]
    for heading, listed in COMMANDS.items():
        lines += [f"## {heading}\n", *(line for name in listed for line in section(commands[name], context))]
    return "\n".join(lines)


if __name__ == "__main__":
    Path(__file__).with_name("commands.md").write_bytes(reference().encode())
