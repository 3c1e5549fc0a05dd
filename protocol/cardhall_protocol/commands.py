"""What a client sends."""

from typing import Annotated, Any

from msgspec import Meta, Struct

# JSON has integers of any size, MessagePack has not.
Integer = Annotated[int, Meta(ge=-(2**63), le=2**63 - 1)]
Count = Annotated[int, Meta(ge=0, le=2**63 - 1)]
Key = Annotated[str, Meta(max_length=128)] | Integer


class Command(Struct, tag_field="t", kw_only=True, omit_defaults=True):
    """Exactly one message comes back with the command's `id`."""

    id: Integer | None = None


class RoomCommand(Command, kw_only=True):
    room: str


class Hello(Command, tag="hello", kw_only=True):
    name: str = ""
    token: str = ""


class Ping(Command, tag="ping", kw_only=True):
    pass


class Create(Command, tag="create", kw_only=True):
    game: str
    options: dict[str, Any] = {}
    private: bool = False
    deal: dict[str, Any] | None = None
    key: Key = ""


class Join(Command, tag="join", kw_only=True):
    room: str = ""
    game: str = ""
    ready: bool = False
    watch: bool = False
    since: Count | None = None
    epoch: Count | None = None


class Ready(RoomCommand, tag="ready", kw_only=True):
    ready: bool = True
    entropy: str = ""
    round: Integer | None = None


class AddBot(RoomCommand, tag="add_bot", kw_only=True):
    seat: Integer | None = None
    level: str = ""


class RemoveBot(RoomCommand, tag="remove_bot", kw_only=True):
    seat: Integer | None = None


class Move(RoomCommand, tag="move", kw_only=True):
    prompt: Integer
    move: dict[str, Any]


class Chat(RoomCommand, tag="chat", kw_only=True):
    text: str
    key: Key = ""


class Leave(RoomCommand, tag="leave", kw_only=True):
    pass


COMMANDS: dict[str, type[Command]] = {
    str(kind.__struct_config__.tag): kind
    for kind in (Hello, Ping, Create, Join, Ready, AddBot, RemoveBot, Move, Chat, Leave)
}
