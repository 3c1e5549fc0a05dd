"""For those who carry a room's frames, already encoded, and must know a little about them."""

from msgspec import Struct, json, msgpack

from cardhall_protocol.codec import Form

# Every command is answered within two seconds, if only with `unavailable`. A node waits this long
# for a reply from a room, and a little less for the store, so that the room gives up first.
REPLY_SECONDS = 1.9
STORE_SECONDS = 1.7


class Heading(Struct):
    t: str
    id: int | None = None
    seq: int = 0
    epoch: int = 0
    code: str = ""

    @property
    def moves_the_room_on(self) -> bool:
        return self.t in ("events", "snapshot")


_DECODERS = {True: msgpack.Decoder(Heading).decode, False: json.Decoder(Heading).decode}


def heading_of(frame: bytes, form: Form) -> Heading:
    return _DECODERS[form.binary](frame)


def without_id(frame: bytes, form: Form) -> bytes:
    return form.encode({name: value for name, value in form.decode(frame).items() if name != "id"})
