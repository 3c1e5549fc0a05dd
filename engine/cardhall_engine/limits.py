"""The limits on a game's code. Past one, a room closes as `failed`, and `check` reports a fault."""

MOST_CALL_MS = 500
# As they are stored, with the room's own records and fields.
MOST_STEP_BYTES = 64 * 1024
MOST_CHECKPOINT_BYTES = 512 * 1024


class CutOff(BaseException):
    """Raised inside a call that has run for too long. A game's `except Exception` lets it pass."""
