"""The page of a Cardhall that is mounted in another application."""

from types import SimpleNamespace

from playwright.async_api import expect
from starlette.applications import Starlette
from starlette.routing import Mount

from cardhall_server.app import create_app
from support.servers import stock_server


async def test_the_page_finds_its_files_and_its_socket_under_a_prefix(visit):
    async with stock_server(Starlette(routes=[Mount("/cards", create_app())])) as address:
        ada = await visit(SimpleNamespace(url=f"ws://{address}/cards/ws"))

        await ada.press("Play against bots", "Bluff")

        await expect(ada.cards).to_have_count(13)
        await ada.page.close()
