"""Calls to the functions of Snowball's C library, given their addresses."""

from typing import Any

from llvmlite import ir

from termbag.kernels.jit.buffers import INT32, INT64
from termbag.kernels.jit.decorators import Code, instruction


def _call(code: Code, address: Any, returns: Any, *values: Any) -> Any:
    shape = ir.FunctionType(returns, [value.type for value in values])
    return code.builder.call(code.builder.inttoptr(address, shape.as_pointer()), values)


@instruction()
def call_stem(code: Code, function: Any, stemmer: Any, word: Any, size: Any) -> Any:
    """`sb_stemmer_stem`: the address of the word's stem, or 0 if memory ran out."""
    return _call(code, function, INT64, stemmer, word, code.builder.trunc(size, INT32))


@instruction()
def call_stem_length(code: Code, function: Any, stemmer: Any) -> Any:
    """`sb_stemmer_length`: the size of the latest stem, in bytes."""
    return code.builder.sext(_call(code, function, INT32, stemmer), INT64)
