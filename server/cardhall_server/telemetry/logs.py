"""The log: a JSON object a line, with an `event` and whatever was given as `extra`."""

import json
import logging
import traceback

log = logging.getLogger("cardhall")

_NOT_EXTRA = {*vars(logging.makeLogRecord({})), "message", "color_message"}
_MOST_FRAMES = 50  # a recursion has a thousand
_to_json = json.JSONEncoder(default=str).encode
_quotes_games = False


def log_fault(event: str, error: BaseException, **fields: object) -> None:
    if _quotes_games and "game" in fields:
        fields["text"] = str(error)
    log.error(event, extra=fields | describe(error))


def start_logging(level: str, quotes_games: bool = False) -> None:
    """With `quotes_games`, a game's exception is logged with its message, for its author."""
    global _quotes_games
    _quotes_games = quotes_games
    handler = logging.StreamHandler()
    handler.setFormatter(JsonLines())
    # Only warnings from libraries: httpx, for one, would log the webhook's URL with its secrets.
    logging.basicConfig(level=max(logging.WARNING, getattr(logging, level)), handlers=[handler])
    log.setLevel(level)
    # A line has none of these, and each round has a line. The logging HOWTO lists the switches.
    logging._srcfile = None
    logging.logThreads = logging.logMultiprocessing = False


class JsonLines(logging.Formatter):
    """Formats each record as one line of JSON."""

    def format(self, record: logging.LogRecord) -> str:
        line: dict[str, object] = {
            "time": self.formatTime(record, f"%Y-%m-%dT%H:%M:%S.{record.msecs:03.0f}%z"),
            "level": record.levelname,
            "pid": record.process,
            "event": record.getMessage(),
        }
        line |= {name: value for name, value in vars(record).items() if name not in _NOT_EXTRA}
        if record.exc_info and record.exc_info[1]:
            line |= describe(record.exc_info[1])
        return _to_json(line)


def describe(error: BaseException) -> dict[str, object]:
    """The type and the place, but not the message: that may quote a hidden card or a token."""
    frames = traceback.extract_tb(error.__traceback__, _MOST_FRAMES)
    places = [f"{frame.filename}:{frame.lineno} in {frame.name}" for frame in frames]
    return {"error": type(error).__name__, "trace": places}
