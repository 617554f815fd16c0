"""Standard error: notes, warnings, errors and progress. Also how the process stops."""

import contextlib
import logging
import os
import re
import signal
import socket
import sys
import threading
import warnings
from collections.abc import Callable, Iterator
from typing import Any

from termbag.base.atomic import discard_drafts
from termbag.base.wording import printable
from termbag.cli.command import flag_name
from termbag.errors import TermbagWarning
from termbag.settings import Settings

_OTHER_FLAGS = (
    "text id label by keep where split select encoding input_format sheet top min_score language "
    "topics header_rows"
)
_NAMES = "|".join([*Settings.__dataclass_fields__, *_OTHER_FLAGS.split()])
_QUOTATION = r"(?<!\w)'[^']*'(?!\w)"
_ARGUMENT = re.compile(rf"{_QUOTATION}|(?<![\w?&/'\"-])({_NAMES})=")  # but not within a URL
_QUIET_SECONDS = 0.7  # work that is done sooner shows no progress bar
_SHOW_CURSOR = b"\x1b[?25h\n"


def _as_flag(found: re.Match[str]) -> str:
    return f"{flag_name(found[1])} " if found[1] else found[0]


def say(message: str) -> None:
    """Tell the user, naming settings by their flags."""
    with_flags = _ARGUMENT.sub(_as_flag, message)
    print(printable(with_flags), file=sys.stderr, flush=True)


def fail(message: str, status: int) -> int:
    say(f"Error: {message}")
    return status


class _SayOnce(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        self._said: set[str] = set()

    def emit(self, record: logging.LogRecord) -> None:
        if (message := record.getMessage()) not in self._said:
            self._said.add(message)
            say(message)


@contextlib.contextmanager
def reporting() -> Iterator[None]:
    """Pass the library's notes and warnings on as plain lines."""
    logger = logging.getLogger("termbag")
    handler = _SayOnce()
    level = logger.level
    logger.addHandler(handler)
    logger.setLevel(logging.INFO)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("always", TermbagWarning)
            warnings.showwarning = lambda message, *_, **__: logger.warning("Warning: %s", message)
            yield
    finally:
        logger.removeHandler(handler)
        logger.setLevel(level)


@contextlib.contextmanager
def progress(share_read: Callable[[], float]) -> Iterator[None]:
    """Show a bar on a terminal while the block runs, once it has run for a while."""
    finished = threading.Event()

    def draw() -> None:
        if finished.wait(_QUIET_SECONDS):
            return
        from rich.console import Console
        from rich.progress import Progress

        with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
            reading = bar.add_task("Reading", total=1)
            working = bar.add_task("Working", total=None)
            while not finished.wait(0.1):
                share = share_read()
                bar.update(reading, completed=share, visible=share < 1)
                bar.update(working, visible=share >= 1)

    drawing = threading.Thread(target=draw, daemon=True)
    if sys.stderr.isatty():
        drawing.start()
    try:
        yield
    finally:
        finished.set()
        if drawing.is_alive():
            drawing.join()


def stop_at_once_on_signals() -> None:
    """Make Ctrl-C and `kill` end the process even while the main thread is in compiled code."""
    receiver, sender = socket.socketpair()
    sender.setblocking(False)
    stopping = (signal.SIGINT, signal.SIGTERM)

    def stop(number: int, _frame: Any = None) -> None:
        discard_drafts()
        if os.isatty(2):
            os.write(2, _SHOW_CURSOR)
        os._exit(128 + number)

    def watch() -> None:
        while (number := receiver.recv(1)[0]) not in stopping:
            pass
        stop(number)

    signal.set_wakeup_fd(sender.detach(), warn_on_full_buffer=False)
    for number in stopping:
        signal.signal(number, stop)
    threading.Thread(target=watch, daemon=True).start()
