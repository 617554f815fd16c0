"""Calling scikit-learn's solvers: one thread at a time, and quietly.

`warnings.catch_warnings`, which scikit-learn uses too, restores the wrong filters when two threads
overlap in it.
"""

import os
import threading
import warnings
from collections.abc import Callable
from typing import TypeVar

Result = TypeVar("Result")

_turn = threading.RLock()


def _renew_turn() -> None:
    global _turn
    _turn = threading.RLock()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_renew_turn)  # its holder does not survive a fork


def solve(work: Callable[[], Result]) -> Result:
    """Run `work` when no other thread is in a solver."""
    # On one line, so that even a debugger's interrupt cannot fall between the work and the release.
    with _turn, warnings.catch_warnings(): return _quietly(work)  # noqa: E701  # fmt: skip


def _quietly(work: Callable[[], Result]) -> Result:
    from sklearn.exceptions import ConvergenceWarning

    warnings.simplefilter("ignore", ConvergenceWarning)  # stopping early is the design
    warnings.filterwarnings("ignore", "The number of unique classes")
    # MLPClassifier turns Ctrl-C into this warning, and returns a half-trained network.
    warnings.filterwarnings("error", "Training interrupted by user")
    try:
        return work()
    except UserWarning as warning:
        if isinstance(warning.__context__, KeyboardInterrupt):
            raise warning.__context__ from None
        raise
