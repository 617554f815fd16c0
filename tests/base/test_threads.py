import os

import pytest
from support.processes import run_python

from termbag.base import threads
from termbag.base.threads import in_parallel

COUNT = "from termbag.base.threads import available_threads; print(available_threads())"


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="needs CPU affinity")
def test_affinity_limits_the_threads():
    pin = "import os; os.sched_setaffinity(0, [min(os.sched_getaffinity(0))]); "
    assert run_python(pin + COUNT) == "1"


def test_a_workers_share_of_the_cores_is_honoured():
    assert run_python(COUNT, NUMBA_NUM_THREADS="1") == "1"


@pytest.mark.parametrize(
    ("files", "cores"),
    [
        ({}, 8),
        ({"cpu.max": "max 100000\n"}, 8),
        ({"cpu.max": "250000 100000\n"}, 3),
        ({"cpu.max": "1600000 100000\n"}, 8),
        ({"cpu/cpu.cfs_quota_us": "-1\n", "cpu/cpu.cfs_period_us": "100000\n"}, 8),
        ({"cpu/cpu.cfs_quota_us": "50000\n", "cpu/cpu.cfs_period_us": "100000\n"}, 1),
    ],
)
def test_a_containers_quota_limits_the_threads(folder, write, monkeypatch, files, cores):
    for name, content in files.items():
        write(name, content)
    monkeypatch.setattr(threads, "_CONTROL_GROUP", folder)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(8), raising=False)
    assert threads._usable_cores.__wrapped__(0) == cores


def test_work_goes_on_while_python_shuts_down():
    code = "import atexit; from termbag.base.threads import in_parallel as run; "
    assert run_python(code + "atexit.register(lambda: print(run(abs, [-1, -2], 2)))") == "[1, 2]"


def test_results_keep_their_order_and_errors_reach_the_caller():
    assert in_parallel(abs, range(-50, 0), 4) == list(range(50, 0, -1))
    with pytest.raises(ZeroDivisionError):
        in_parallel(lambda n: 1 / n, range(-20, 20), 4)
