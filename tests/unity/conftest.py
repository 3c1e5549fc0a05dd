from contextlib import AsyncExitStack

import pytest

from vectors.drivers import Driver


@pytest.fixture
async def drive():
    """Starts an SDK's driver."""
    async with AsyncExitStack() as drivers:

        async def start(sdk="csharp", *arguments):
            return await (await drivers.enter_async_context(Driver())).start(sdk, *arguments)

        yield start
