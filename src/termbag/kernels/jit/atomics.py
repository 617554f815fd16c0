"""Instructions for integers that several threads read and write."""

from typing import Any

from termbag.kernels.jit.buffers import INT64, Memory
from termbag.kernels.jit.decorators import Code, instruction

_ORDERING = "monotonic"  # no other memory is handed over with these values


@instruction()
def load_shared(code: Code, source: Memory, at: Any) -> Any:
    """Read an int64 that other threads may be writing."""
    return code.builder.load_atomic(source.address(at, INT64(1)), _ORDERING, 8)


@instruction(bool)
def replace_shared(code: Code, target: Memory, at: Any, expected: Any, value: Any) -> Any:
    """Write an int64 unless another thread has changed it, and say whether it was written."""
    outcome = code.builder.cmpxchg(target.address(at, INT64(1)), expected, value, _ORDERING)
    return code.builder.extract_value(outcome, 1)
