"""Logging an exception without what it was about."""

import logging
import traceback

log = logging.getLogger("cardhall")


def log_fault(what: str, error: BaseException) -> None:
    """Log the type and the place, but not the message: that may quote a hidden card or a token."""
    frames = "".join(traceback.format_tb(error.__traceback__))
    log.error("%s: %s\n%s", what, type(error).__name__, frames.rstrip())
