"""What a Redis master says of itself when a node connects."""

from typing import NamedTuple, Self


class Master(NamedTuple):
    """All is empty if the ACL user may not run `INFO`."""

    run_id: str = ""
    replication_id: str = ""  # changes at a promotion too
    # It has no append-only file and was never a replica, so it began with a dump or with nothing.
    from_dump: bool = False

    @classmethod
    def of(cls, info: bytes) -> Self:
        fields = read_info(info)
        from_dump = (
            fields.get("aof_enabled") == fields.get("total_net_repl_input_bytes", "0") == "0"
        )
        return cls(fields.get("run_id", ""), fields.get("master_replid", ""), from_dump)


def read_info(info: bytes) -> dict[str, str]:
    lines = info.decode(errors="replace").splitlines()
    return {name: value for name, _, value in (line.partition(":") for line in lines)}
