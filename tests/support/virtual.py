"""An event loop whose time is virtual, and whose pretended processes can be frozen or killed."""

import asyncio
import contextvars
import selectors

_PROCESS = contextvars.ContextVar("process", default=None)


class Process:
    """All callbacks and tasks that descend from `run` belong to it."""

    def __init__(self):
        self.dead = self.frozen = False
        self.put_off = []
        self.context = contextvars.Context()
        self.context.run(_PROCESS.set, self)

    def run(self, callback, *args):
        asyncio.get_running_loop().call_soon(callback, *args, context=self.context.copy())

    def thaw(self):
        self.frozen = False
        put_off, self.put_off = self.put_off, []
        for gate in put_off:
            outside(asyncio.get_running_loop().call_soon, gate)


def outside(callback, *args):
    """Run as part of no process, as the network and the store do."""
    return contextvars.Context().run(callback, *args)


class _Clock(selectors.SelectSelector):
    now = 0.0

    def select(self, timeout):
        assert timeout is not None, "nothing will ever happen again"
        self.now += timeout
        return []


class VirtualLoop(asyncio.SelectorEventLoop):
    def __init__(self):
        self.clock = _Clock()
        super().__init__(self.clock)

    def time(self):
        return self.clock.now

    def call_soon(self, callback, *args, context=None):
        return self._gated(super().call_soon, (), callback, args, context)

    def call_at(self, when, callback, *args, context=None):
        # A real clock has always moved on a little, which code that polls it relies on.
        return self._gated(
            super().call_at, (max(when, self.time() + 1e-4),), callback, args, context
        )

    def _gated(self, schedule, when, callback, args, context):
        context = contextvars.copy_context() if context is None else context
        process = context.get(_PROCESS)
        if process is None:
            return schedule(*when, callback, *args, context=context)

        def gate():
            if process.dead or process.frozen:
                process.put_off.append(gate)
            elif not handle.cancelled():
                context.run(callback, *args)

        handle = schedule(*when, gate, context=contextvars.Context())
        return handle
