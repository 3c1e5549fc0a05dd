"""The secrets that the shuffles are made from."""

import hmac
from random import Random


def new_secret(random: Random) -> str:
    return random.randbytes(32).hex()


def secret_from(seed: str, round: int) -> str:
    """For a room that reveals its secrets late, and so need not keep a list of them."""
    return hmac.new(bytes.fromhex(seed), b"%d" % round, "sha256").hexdigest()
