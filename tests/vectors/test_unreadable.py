"""What a real server can't read in a frame costs no SDK its room."""

import pytest

from vectors.drivers import SDKS, Driver


async def sit_down(driver, sdk, server):
    await driver.start(sdk)
    await driver.call("connect", url=server.url, name="Ada")
    await driver.call("join", room=await driver.call("create", game="bluff", options={}))


@pytest.mark.parametrize("transport", ["tuned", "plain"])
@pytest.mark.parametrize("sdk", SDKS)
async def test_a_command_over_the_frame_limit_fails_alone(servers, sdk, transport):
    async with Driver() as driver:
        await sit_down(driver, sdk, await servers.start(transport, frame_kib=1))

        for size in 2_000, 100_000:
            refused = await driver.outcome(driver.begin("chat", text="x" * size))
            assert refused == {"fails": "bad_message", "reason": "too_large"}

        await driver.call("chat", text="Hi")
        assert [chat["text"] for chat in await driver.until(lambda: driver.heard("chat"))] == ["Hi"]
