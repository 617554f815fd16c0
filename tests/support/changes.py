"""Ways to disturb a change: interrupt it at every step, or run others beside it."""

import itertools
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import termbag

_SOURCE = str(Path(termbag.__file__).parent)


def _is_interrupted(work, step):
    """Run `work`, and raise KeyboardInterrupt before the `step`th line of termbag's code."""
    lines = itertools.count()

    def trace(frame, event, _):
        if not frame.f_code.co_filename.startswith(_SOURCE):
            return None
        if event == "line" and next(lines) == step:
            raise KeyboardInterrupt
        return trace

    sys.settrace(trace)
    try:
        work()
    except KeyboardInterrupt:
        return True
    finally:
        sys.settrace(None)
    return next(lines) > step  # Python drops an interrupt that falls in a generator's clean-up


def assert_all_or_nothing(make, change, observe):
    """Interrupt `change(make())` at each line. It is then whole, or absent and can be retried."""
    subject = make()
    before = observe(subject)
    change(subject)
    after = observe(subject)
    assert before != after
    for step in itertools.count():
        subject = make()
        if not _is_interrupted(lambda: change(subject), step):  # noqa: B023
            break
        if observe(subject) == before:
            change(subject)
        assert observe(subject) == after, f"interrupted at step {step}"
    assert step > 5


def side_by_side(writers, read, readers=2):
    """Run each writer on a thread, and list what `read` gives on others until they finish."""
    finished = threading.Event()

    def keep_reading():
        results = [read()]
        while not finished.is_set():
            results.append(read())
        return results

    usual = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(len(writers) + readers) as pool:
            reading = [pool.submit(keep_reading) for _ in range(readers)]
            try:
                for writing in [pool.submit(writer) for writer in writers]:
                    writing.result()
            finally:
                finished.set()
            return [result for reader in reading for result in reader.result()]
    finally:
        sys.setswitchinterval(usual)
