"""Reaching a cluster, and asking its size."""

import contextlib
import sys
from collections.abc import Iterator
from concurrent.futures import CancelledError
from typing import Any

from termbag.errors import DataError, import_extra

CONNECT_SECONDS = 3
WORKER_SECONDS = 5


def worker_threads() -> int:
    """How many tasks the current cluster runs at once, or 1 if there is none yet."""
    distributed = sys.modules.get("distributed")
    if distributed is None:
        return 1
    try:
        return sum(distributed.default_client().nthreads().values()) or 1
    except ValueError:
        return 1


@contextlib.contextmanager
def connect(address: str) -> Iterator[Any]:
    """Use the cluster at `address` within the block."""
    distributed = import_extra("distributed", "dask", "A scheduler")
    try:
        client = distributed.Client(address, timeout=CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        raise DataError(
            f"Cannot reach a Dask scheduler at {address}: {error}. Is it running?"
        ) from None
    with client:
        try:
            client.wait_for_workers(1, timeout=WORKER_SECONDS)
        except TimeoutError:
            raise DataError(
                f"The scheduler at {address} has no workers. Start some first."
            ) from None
        try:
            yield client
        except (distributed.KilledWorker, CancelledError) as error:
            raise DataError(f"The cluster at {address} failed: {error}") from None
