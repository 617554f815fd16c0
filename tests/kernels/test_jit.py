import os

import numpy as np
import pytest
from support.processes import output_of, run_python, start_python

from termbag.kernels.rows import longest_row

COMPILED = "termbag.compile\n5"
SMALL_JOB = """
import logging, sys
logging.basicConfig(stream=sys.stdout, level=logging.INFO, format="%(name)s")
import numpy as np
from termbag.kernels.rows import longest_row
print(longest_row(np.array([0, 2, 7])))
"""


def test_a_kernel_is_compiled_once_even_by_two_processes_at_a_time(tmp_path):
    both = [start_python(SMALL_JOB, TERMBAG_CACHE_DIR=str(tmp_path)) for _ in range(2)]
    outputs = [output_of(process) for process in both]
    assert COMPILED in outputs
    assert all(output.endswith("5") for output in outputs)
    assert run_python(SMALL_JOB, TERMBAG_CACHE_DIR=str(tmp_path)) == "5"


def test_a_damaged_cache_file_is_replaced(tmp_path):
    run_python(SMALL_JOB, TERMBAG_CACHE_DIR=str(tmp_path))
    (stored,) = tmp_path.glob("*/*")
    stored.write_bytes(stored.read_bytes()[:-100])
    assert run_python(SMALL_JOB, TERMBAG_CACHE_DIR=str(tmp_path)) == COMPILED


def test_no_cache_folder_is_needed():
    assert run_python(SMALL_JOB, TERMBAG_CACHE_DIR=f"{os.devnull}/cache") == COMPILED


def test_numbas_own_settings(tmp_path):
    settings = {"TERMBAG_CACHE_DIR": "", "NUMBA_CACHE_DIR": str(tmp_path), "NUMBA_DISABLE_JIT": "1"}
    assert run_python(SMALL_JOB, **settings) == COMPILED
    assert len(list(tmp_path.glob("termbag/*/*"))) == 1


def test_bounds_checks_catch_a_write_past_the_end():
    code = """
import numpy as np
from termbag.kernels.packed import spell_numbers
try:
    spell_numbers(np.array([123]), np.empty(8, np.uint8)[:2], np.empty(2, np.int64))
except IndexError:
    print("caught")
"""
    assert run_python(code, NUMBA_BOUNDSCHECK="1") == "caught"


def test_a_strided_array_is_refused():
    with pytest.raises(TypeError, match="contiguous"):
        longest_row(np.arange(10)[::2])
