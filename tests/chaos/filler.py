"""Makes Redis as large as after hours of play, since a restart or a failover copies all of it."""

from random import Random

from support.waiting import wait_until

_STEPS, _BYTES_IN_A_STEP = 1000, 260


def fill(redis, mib):
    """With streams like rooms' journals, in the memory and on the disk of every server."""
    master, random = redis.master, Random(0)
    for _ in range(_STEPS):
        master.command("XADD", "filler:0", "*", "s", random.randbytes(_BYTES_IN_A_STEP))
    copies = (mib << 20) // (_STEPS * _BYTES_IN_A_STEP)
    for number in range(1, copies + 1):
        master.command("COPY", "filler:0", f"filler:{number}")
    wait_until(lambda: all(server.command("DBSIZE") > copies for server in redis.servers))
    # Until it is rewritten, an append-only file has only the short commands that made the copies.
    for server in redis.servers:
        has_file = server.command("INFO", "persistence")["aof_enabled"]
        server.command("BGREWRITEAOF" if has_file else "SAVE")
    wait_until(lambda: not any(map(_is_rewriting, redis.servers)))


def _is_rewriting(server):
    return server.command("INFO", "persistence")["aof_rewrite_in_progress"]
