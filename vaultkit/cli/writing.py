"""read, ingest, apply and commit."""

from pathlib import Path

import click

from vaultkit import ops
from vaultkit.cli.options import INPUT_FILE, examples, input_bytes, reads, writes
from vaultkit.cli.output import emit, progress
from vaultkit.errors import VaultkitError
from vaultkit.report import results


@click.command(epilog=examples("read notes.md", "read sources/field-report --part 2"))
@click.argument("source", type=click.Path(allow_dash=True))
@click.option("--part", default=1, type=click.IntRange(1), metavar="N", help="Which part of a long source.")
@reads
def read(source: str, part: int, vault: Path | None) -> None:
    """Print a source's text in parts, with the pages that it names.

    SOURCE is a file, - for standard input, or a source page. Nothing is written, and secrets are masked.
    """
    emit(ops.read(input_bytes(source) if source == "-" else source, part=part, vault=vault), results.source)


@click.command(
    epilog=examples(
        "ingest notes.md",
        "ingest paper.md --changes changes.json",
        'ingest --text "We chose SQLite: no server to run." --title "Database choice"',
    )
)
@click.argument("sources", metavar="[SOURCE]...", nargs=-1, type=click.Path(allow_dash=True))
@click.option("--changes", metavar="FILE", type=INPUT_FILE, help="The source's changeset, or - for standard input.")
@click.option("--text", help="File this text as the source.")
@click.option("--title", help="The source's title.")
@click.option("--redact", is_flag=True, help="Mask the secrets in a text source, instead of refusing it.")
@writes
def ingest(
    sources: tuple[str, ...],
    changes: str | None,
    text: str | None,
    title: str | None,
    redact: bool,
    vault: Path | None,
    options: "ops.WriteOptions",
) -> None:
    """File sources, one commit each.

    With a changeset, every quote is checked against the source. Without one, the source gets a draft page.
    """
    count = len(sources) + (text is not None)
    if not count or (count > 1 and (changes or title or text is not None)):
        raise click.UsageError("Give one or more sources, or --text. With --changes or --title, give just one.")
    if [*sources, changes].count("-") > 1:
        raise click.UsageError("Standard input can hold the source or the changeset, not both.")
    given: list[str | bytes] = [input_bytes(source) if source == "-" else source for source in sources]
    changeset = input_bytes(changes) if changes else None
    operations: list[ops.WriteResult] = []
    with progress("Ingesting", least=3) as report:
        # Bytes of --text that are not UTF-8 stay that way, for the reader to refuse.
        for source in given or [(text or "").encode(errors="surrogatepass")]:
            try:
                done = ops.ingest(source, changes=changeset, title=title, redact=redact, vault=vault, options=options)
            except VaultkitError as error:
                if count == 1:
                    raise
                message = _stopped(sources, operations, error.message)
                raise type(error)(message, error.problems) from error
            operations.append(done)
            if report:
                report(len(operations), count)
    emit({"operations": operations}, lambda _: "\n".join(map(results.write, operations)))


def _stopped(sources: tuple[str, ...], operations: "list[ops.WriteResult]", reason: str) -> str:
    """Each source is its own commit, so a failure must say what is already in."""
    filed = [name for name, done in zip(sources, operations, strict=False) if done.commit]
    groups = {"Already filed": filed, "Not tried": sources[len(operations) + 1 :]}
    before = "".join(f"{label}: {results.some(names)}.\n" for label, names in groups.items() if names)
    return f"{before}Stopped at {sources[len(operations)]}: {reason}"


@click.command(epilog=examples("apply answer.json", "apply - --dry-run < changes.json"))
@click.argument("file", type=INPUT_FILE)
@writes
def apply(file: str, vault: Path | None, options: "ops.WriteOptions") -> None:
    """Apply a changeset that brings no new source."""
    emit(ops.apply(input_bytes(file), vault=vault, options=options), results.write)


@click.command(epilog=examples("commit"))
@writes
def commit(vault: Path | None, options: "ops.WriteOptions") -> None:
    """Commit hand edits, and bring the index up to date."""
    emit(ops.commit(vault=vault, options=options), results.write)
