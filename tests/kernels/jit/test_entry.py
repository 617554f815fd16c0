import sys

import numpy as np
import pytest
from support.processes import run_python

from termbag.kernels.rows import differences
from termbag.kernels.texts import TextPointers, locate_packed
from termbag.sklearn import CountVectorizer


@pytest.mark.parametrize(
    "offsets",
    [
        np.arange(6)[::2],
        np.arange(3, dtype=np.int32),
        np.arange(3, dtype=np.uint64),
        np.arange(3, dtype=np.float64),
        np.arange(3, dtype=">i8"),
        np.arange(3).reshape(3, 1),
        np.array(3),
        [0, 1, 2],
        None,
    ],
)
def test_only_a_flat_array_of_the_declared_dtype_is_taken(offsets):
    with pytest.raises(TypeError, match="offsets must be a flat, contiguous array of int64"):
        differences(offsets, np.empty(2, np.int64))


def test_a_subclass_and_another_name_for_the_dtype_are_taken(tmp_path):
    sizes = np.memmap(tmp_path / "sizes", np.longlong, "w+", shape=2)
    offsets = np.array([0, 2, 7])
    references = sys.getrefcount(offsets)
    assert differences(offsets, sizes) is None
    assert sizes.tolist() == [2, 5]
    assert sys.getrefcount(offsets) == references


def test_arguments_and_their_fields_are_checked():
    data = np.zeros(32, np.uint8)
    offsets = np.zeros(1, np.int64)
    with pytest.raises(TypeError, match="takes 3 arguments"):
        locate_packed(data, offsets)
    with pytest.raises(TypeError, match="pointers.sizes must be"):
        locate_packed(data, offsets, TextPointers(offsets, data, data))
    with pytest.raises(IndexError):
        locate_packed(data, offsets, (offsets,))


def test_every_layout_of_a_str_is_read():
    class Subclass(str):
        pass

    words = ["plain", "café", "слово", "𐐨𐐩"]
    for kind in (str, Subclass, np.str_):
        assert set(CountVectorizer().fit(map(kind, words)).vocabulary_) == set(words)


def test_bounds_checks_catch_a_write_past_the_end():
    code = """
import numpy as np
from termbag.kernels.packed import format_numbers
try:
    format_numbers(np.array([123]), np.empty(8, np.uint8)[:2], np.empty(2, np.int64))
except IndexError:
    print("caught")
"""
    assert run_python(code, NUMBA_BOUNDSCHECK="1") == "caught"


def test_a_kernel_raises_in_a_process_with_no_numba(tmp_path):
    code = """
import sys
from termbag.kernels.rows import differences
try:
    differences(None, None)
except TypeError:
    print("numba" in sys.modules)
"""
    assert run_python(code, TERMBAG_CACHE_DIR=str(tmp_path)) == "True"
    assert run_python(code, TERMBAG_CACHE_DIR=str(tmp_path)) == "False"


def test_an_exception_from_python_reaches_the_caller():
    code = """
from termbag.kernels.jit import loader, target
from termbag.kernels.jit.buffers import cgutils
from termbag.kernels.jit.decorators import Kernel, instruction

@instruction(None)
def fail(code):
    code.context.get_python_api(code.builder).err_set_string("PyExc_KeyError", "lost")
    with code.builder.if_then(cgutils.true_bit):
        code.context.call_conv.return_exc(code.builder)

def failing():
    fail()

Kernel.name = lambda *_: "kernel"
try:
    loader.load("kernel", Kernel(failing, False).compile((), target.level()))()
except KeyError as error:
    print(error)
"""
    assert run_python(code) == "'lost'"


def test_a_kernel_can_show_numbers_but_not_call_into_numba():
    code = """
from termbag.kernels.jit import loader, target
from termbag.kernels.jit.debugging import show
from termbag.kernels.jit.decorators import Kernel

def showing(count: int, share: float):
    show(count, share)

def printing(count: int):
    print("count", count)

Kernel.name = lambda *_: "kernel"
loader.load("kernel", Kernel(showing, True).compile((), target.level()))(7, 0.5)
try:
    Kernel(printing, True).compile((), target.level())
except TypeError as error:
    print(error)
"""
    shown, refusal = run_python(code).splitlines()
    assert shown == "7 0.5"
    assert "without Numba" in refusal
