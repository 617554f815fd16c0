"""Exact fits and transforms on Dask. Workers read, count and merge; no text reaches the client.

Texts are a Dask Series, a Dask Bag, or what `termbag.read` returns for files that every worker can
open at the same path.
"""

from termbag.dask.cluster import connect
from termbag.dask.jobs import fit, transform, write_parquet
from termbag.dask.partitions import Partitions

__all__ = ["Partitions", "connect", "fit", "transform", "write_parquet"]
