"""Flat arrays by their element type. A kernel takes its signature from these annotations."""

from typing import Annotated, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Bytes: TypeAlias = Annotated[NDArray[np.uint8], "uint8"]
UInt16s: TypeAlias = Annotated[NDArray[np.uint16], "uint16"]
Int32s: TypeAlias = Annotated[NDArray[np.int32], "int32"]
UInt32s: TypeAlias = Annotated[NDArray[np.uint32], "uint32"]
Int64s: TypeAlias = Annotated[NDArray[np.int64], "int64"]
UInt64s: TypeAlias = Annotated[NDArray[np.uint64], "uint64"]
Float32s: TypeAlias = Annotated[NDArray[np.float32], "float32"]
Floats: TypeAlias = Annotated[NDArray[np.float64], "float64"]
# A kernel that takes one of these is compiled once for each dtype that it meets.
Numbers: TypeAlias = Annotated[NDArray[Any], "any"]
