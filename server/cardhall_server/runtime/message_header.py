"""Reading a message that is already encoded for a client, so as to pass it on."""

from msgspec import Struct, json, msgpack

from cardhall_protocol.codec import Codec


class Header(Struct):
    """The few fields of an encoded message that are needed to pass it on."""

    t: str
    id: int | None = None
    seq: int = 0
    epoch: int = 0
    code: str = ""
    reason: str | None = None

    @property
    def has_room_state(self) -> bool:
        return self.t in ("events", "snapshot")


_DECODERS = {True: msgpack.Decoder(Header).decode, False: json.Decoder(Header).decode}


def header_of(frame: bytes, codec: Codec) -> Header:
    return _DECODERS[codec.binary](frame)


def without_id(frame: bytes, codec: Codec) -> bytes:
    fields = codec.decode(frame)
    fields.pop("id", None)
    return codec.encode(fields)
