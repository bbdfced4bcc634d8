"""query, in a module of its own so that it loads as little as it can."""

from pathlib import Path

import click

from vaultkit import ops
from vaultkit.cli.options import examples, reads
from vaultkit.cli.output import emit, printed
from vaultkit.search.reply import as_markdown


@click.command(epilog=examples('query "how much memory does paging waste?"', "query eviction --all --budget 500"))
@click.argument("words", metavar="TEXT", nargs=-1, required=True)
@click.option("--limit", default=10, show_default=True, metavar="N", help="The most pages to return.")
@click.option("--budget", default=2000, show_default=True, metavar="TOKENS", help="The most tokens to print.")
@click.option("--index-only", is_flag=True, help="Read only the index and the pages that it picks.")
@click.option("--all", "all_vaults", is_flag=True, help="Search the project vault and the global vault.")
@click.option("--as-of", metavar="WHEN", help="The vault as it was: at a date, an operation or an archive.")
@reads
def query(
    words: tuple[str, ...],
    limit: int,
    budget: int,
    index_only: bool,
    all_vaults: bool,
    as_of: str | None,
    vault: Path | None,
) -> None:
    """Find the pages and passages that answer a question."""
    result = ops.query(
        " ".join(words),
        limit=limit,
        budget=budget,
        index_only=index_only,
        all_vaults=all_vaults,
        render=lambda result: printed(result, as_markdown),
        as_of=as_of,
        vault=vault,
    )
    emit(result, as_markdown)
