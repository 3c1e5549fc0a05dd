"""Keeps a store in memory from saying anything that its file could still lose."""

import inspect
from typing import Any

from cardhall_server.store.base import StoreError
from cardhall_server.store.memory.file import StoreFile


class Durable:
    """A part of a store, whose every call returns only when all changes so far are on the disk.

    Reads wait too, since they may have seen a change whose commit is under way. While the file
    fails, calls are refused before they change anything, so the changes that wait are bounded.
    """

    def __init__(self, part: object, file: StoreFile) -> None:
        self._part, self._file = part, file

    def __getattr__(self, name: str) -> Any:
        method, file = getattr(self._part, name), self._file
        if not inspect.iscoroutinefunction(method):
            return method

        async def call(*args: Any, **named: Any) -> Any:
            if file.failure:
                raise StoreError(file.failure)
            result = await method(*args, **named)
            await file.flush()
            return result

        setattr(self, name, call)
        return call
