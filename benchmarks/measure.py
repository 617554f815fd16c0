"""Timing, peak memory, and the tables that they go into."""

import ast
import gc
import os
import pickle
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np

TERMBAG = [sys.executable, "-m", "termbag"]
_SECONDS_PER_FIGURE = 1.5


class Report(NamedTuple):
    name: str
    header: list[str]
    rows: list[list]

    def markdown(self):
        lines = [self.header, ["---"] * len(self.header), *self.rows]
        return "\n".join("| " + " | ".join(map(str, line)) + " |" for line in lines)


def timed(work, texts=None, most_runs=15):
    """The median time of as many runs as fit a short while, and the last result.

    Each run gets newly made strings, so that nothing cached inside them can help.
    """
    frozen, times, result = pickle.dumps(texts), [], None
    while len(times) < most_runs and sum(times) < _SECONDS_PER_FIGURE:
        given, result = pickle.loads(frozen), None
        gc.collect()
        start = time.perf_counter()
        result = work() if texts is None else work(given)
        times.append(time.perf_counter() - start)
    return statistics.median(times), result


def timed_warm(work, texts=None):
    """As `timed`, after a run that loads the compiled code."""
    work() if texts is None else work(texts)
    return timed(work, texts)


def per_call(work, items):
    """The time of a call that is too short to time alone."""
    return timed_warm(lambda: [work(item) for item in items])[0] / len(items)


def run(arguments, **environment):
    finished = subprocess.run(
        list(map(str, arguments)), env={**os.environ, **environment}, capture_output=True
    )
    if finished.returncode:
        raise SystemExit(finished.stderr.decode())
    return finished.stdout


def process_time(arguments, most_runs=5, **environment):
    return timed(lambda: run(arguments, **environment), most_runs=most_runs)[0]


def in_new_process(function, *arguments, **environment):
    """Call a function of these benchmarks in a fresh interpreter, and return its literal result."""
    call = f"import {function.__module__} as m; print(repr(m.{function.__name__}(*{arguments!r})))"
    return ast.literal_eval(
        run([sys.executable, "-c", call], **environment).decode().splitlines()[-1]
    )


def memory_now(field):
    """VmRSS or VmHWM of this process, in MB. Linux only."""
    lines = Path("/proc/self/status").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith(field)) / 1000


def added_peak(work):
    Path("/proc/self/clear_refs").write_text("5")
    before = memory_now("VmRSS")
    work()
    return memory_now("VmHWM") - before


def check(condition, what):
    if not condition:
        raise SystemExit(f"Wrong answer: {what}")


def check_same(found, expected, what):
    expected = expected.sorted_indices()
    same = found.shape == expected.shape and np.array_equal(found.indptr, expected.indptr)
    same = same and np.array_equal(found.indices, expected.indices)
    check(same and np.allclose(found.data, expected.data, rtol=1e-12, atol=0), what)


def duration(seconds):
    if seconds >= 1:
        return f"{seconds:.2f} s"
    return f"{seconds * 1e3:.3g} ms" if seconds >= 1e-3 else f"{seconds * 1e6:.0f} µs"


def speedup(theirs, ours):
    ratio = theirs / ours
    return f"{ratio:.0f}x" if ratio >= 10 else f"{ratio:.1f}x"
