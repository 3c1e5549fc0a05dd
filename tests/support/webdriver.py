"""Chromium, Firefox and WebKit as the system has them, each driven by its WebDriver program."""

import asyncio
import os
import shutil
import signal
import subprocess
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager, suppress
from tempfile import TemporaryDirectory

import httpx

from support.processes import free_port, listening
from support.waiting import PATIENCE_SECONDS, until, until_async

ELEMENT = "element-6066-11e4-a52e-4f735466cecf"
# With these a driver says that it did nothing, as the element was hidden, covered or replaced.
NOT_YET = {"element not interactable", "element click intercepted", "stale element reference"}
DRIVERS = {"chromium": "chromedriver", "firefox": "geckodriver", "webkit": "WebKitWebDriver"}

# A click goes to where the element was, so it must have come to rest.
FIND = """
const [selector, text] = arguments;
const ends = (animation) => animation.effect.getComputedTiming().endTime < Infinity;
if (document.getAnimations().some((each) => each.playState === "running" && ends(each))) return;
const shown = [...document.querySelectorAll(selector)].filter((it) => it.getClientRects().length);
return shown.find((it) => it.textContent.startsWith(text));
"""


class Browser:
    """A WebDriver session, and the group of processes that it runs in."""

    def __init__(self, http, group):
        self.http, self.group = http, group

    async def do(self, command, **fields):
        reply = await self.http.post(command, json=fields)
        assert reply.is_success, reply.text
        return reply.json()["value"]

    async def run(self, script, *args):
        return await self.do("execute/sync", script=script, args=args)

    async def wait_for(self, script, *args):
        """The first true value that the script returns."""
        with suppress(TimeoutError):
            async with asyncio.timeout(PATIENCE_SECONDS):
                while not (result := await self.run(script, *args)):
                    await asyncio.sleep(0.05)
                return result
        shown = await self.run("return document.body.innerText")
        raise AssertionError(f"Waited in vain for {args or script}. The page says:\n{shown}")

    async def sees(self, selector, text=""):
        """Waits for an element of this kind to show, with a text that starts with this one."""
        return (await self.wait_for(FIND, selector, text))[ELEMENT]

    async def click(self, selector, text=""):
        await self._act("click", selector, text)

    async def press(self, name):
        await self.click("button:enabled", name)

    async def type(self, selector, keys):
        await self._act("value", selector, "", text=keys)

    async def _act(self, action, selector, start, **fields):
        """As soon as the element can take it."""

        async def taken():
            element = await self.sees(selector, start)
            reply = await self.http.post(f"element/{element}/{action}", json=fields)
            assert reply.is_success or reply.json()["value"]["error"] in NOT_YET, reply.text
            return reply.is_success

        await until_async(taken)

    @contextmanager
    def frozen(self):
        """No script runs, no timer fires and no ping is answered, as on a phone in a pocket."""
        os.killpg(self.group, signal.SIGSTOP)
        try:
            yield
        finally:
            os.killpg(self.group, signal.SIGCONT)


def _path_of(program):
    path = shutil.which(program)
    assert path, f"{program} is not on the PATH"
    return path


def _capabilities(engine, proxy):
    socks = {"proxyType": "manual", "socksProxy": proxy, "socksVersion": 5}
    if engine == "chromium":
        flags = ["--headless", "--disable-component-update", "--accept-lang=en"]
        # It won't start as root otherwise.
        flags += ["--no-sandbox"] * (os.geteuid() == 0)
        options = {"binary": _path_of("chromium"), "args": flags}
        return {"proxy": socks, "goog:chromeOptions": options}
    if engine == "firefox":
        # Refused by the proxy, it would look up its maker's hosts and try them directly.
        prefs = {"network.dns.disabled": True, "network.proxy.failover_direct": False}
        prefs["intl.accept_languages"] = "en"
        return {"proxy": socks, "moz:firefoxOptions": {"args": ["--headless"], "prefs": prefs}}
    # WebKit takes no notice of a SOCKS proxy among the capabilities. With no locale it is English.
    return {"webkitgtk:browserOptions": {"args": ["--automation", f"--proxy=socks5://{proxy}"]}}


@contextmanager
def _running(program, *args, **more):
    """In a group of processes of its own, which ends with it."""
    with subprocess.Popen([_path_of(program), *args], process_group=0, **more) as process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


@asynccontextmanager
async def browser(engine, proxy):
    """One that asks for English, leaves no files, and goes everywhere by this SOCKS proxy."""
    async with AsyncExitStack() as stack:
        # Chromium puts a socket here, for which the path of `tmp_path` can be too long.
        home = stack.enter_context(TemporaryDirectory(ignore_cleanup_errors=True))
        env = {"PATH": os.environ["PATH"], "HOME": home, "TMPDIR": home}
        # Or a bus and a desktop's services are started, and outlive the browser.
        env["DBUS_SESSION_BUS_ADDRESS"] = "disabled:"
        port = free_port()
        flags = [f"--port={port}"]
        if engine == "firefox":
            flags += ["--websocket-port=0"]
        if engine == "webkit":
            # It has no headless mode. Xvfb prints the number of a free display when that is ready.
            screen = ["-displayfd", "1", "-screen", "0", "1400x1000x24", "-nolisten", "tcp"]
            xvfb = stack.enter_context(_running("Xvfb", *screen, stdout=subprocess.PIPE))
            stack.callback(xvfb.wait)
            stack.callback(xvfb.terminate)
            env["DISPLAY"] = f":{int(await asyncio.to_thread(xvfb.stdout.readline))}"
        driver = stack.enter_context(_running(DRIVERS[engine], *flags, env=env))
        await until(lambda: listening(port) or driver.poll() is not None)
        http = httpx.AsyncClient(
            base_url=f"http://127.0.0.1:{port}", timeout=2 * PATIENCE_SECONDS, trust_env=False
        )
        browser = Browser(await stack.enter_async_context(http), driver.pid)
        wanted = {"alwaysMatch": _capabilities(engine, proxy)}
        session = await browser.do("session", capabilities=wanted)
        http.base_url = http.base_url.join(f"session/{session['sessionId']}")
        await browser.do("window/rect", width=1280, height=900)
        yield browser
