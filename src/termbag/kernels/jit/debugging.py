"""Looking into a running kernel, where Python's `print` does not work."""

from typing import Any

from termbag.kernels.jit.buffers import BYTE, INT32, INT64, cgutils
from termbag.kernels.jit.decorators import Code, instruction


@instruction(None)
def show(code: Code, *numbers: Any) -> None:
    """Print integers and floats on a line of standard output."""
    formats = ["%lld" if number.type == INT64 else "%.17g" for number in numbers]
    cgutils.printf(code.builder, " ".join(formats) + "\n", *numbers)
    code.call("fflush", INT32, BYTE.as_pointer()(None))
