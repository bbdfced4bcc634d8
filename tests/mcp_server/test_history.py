import asyncio
import os

from mcp import Client, StdioServerParameters
from support import COMMAND, page


def test_history_restructuring_and_archives_through_a_real_client(vault):
    claims = [{"text": "Quick.", "quote": "12 ms"}]
    ingest = vault.ingest("Paper", "It takes 12 ms.", page("concepts/a", claims=claims), auto=True)
    vault.apply(page("concepts/b", body="See [[a]]."))
    vault.apply(page("concepts/d"), run="r1")

    async def story():
        arguments = [*COMMAND[1:], "mcp", "--vault", str(vault.root)]
        async with Client(StdioServerParameters(command=COMMAND[0], args=arguments, env=dict(os.environ))) as client:

            async def use(tool, fails=False, **arguments):
                result = await client.call_tool(tool, arguments)
                assert result.is_error == fails, result.content
                return result.content[0].text

            assert ingest.op in await use("history", mode="auto")
            assert "needs `page`" in await use("history", fails=True, action="blame")
            assert "needs `to`" in await use("restructure", fails=True, action="mv", page="a")
            await use("restructure", action="mv", page="a", to="c")
            assert "linked from: wiki/concepts/b" in await use("restructure", action="rm", page="c")
            await use("restructure", action="merge", page="c", to="b")
            assert ingest.op in await use("history", action="blame", page="b")
            await use("restructure", action="undo", of_run="r1")
            assert "wiki/concepts/d.md" not in vault.files()
            await use("restructure", action="undo", page="sources/paper")
            assert "Quick." not in vault.read("wiki/concepts/b.md")
            await use("restructure", action="rm", page="b", yes=True)
            assert "wiki/concepts/b.md" not in vault.files()
            assert "Dry run" in await use("sync", action="archive", dry_run=True)
            assert await use("history", action="archives") == "No archives."
            assert await use("sync", action="archive", label="x") == await use("history", action="archives")

    asyncio.run(story())
