"""Choosing the terms that become columns."""

import math
from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from termbag.base.arrays import Int32s, Int64s
from termbag.base.wording import plural
from termbag.counting.shard import Shard
from termbag.errors import DataError
from termbag.settings import Settings


def commonest_first(shard: Shard, candidates: Int64s) -> Int64s:
    """Order by count. A tie goes to the earlier term."""
    return np.argsort(-shard.counts[candidates], kind="stable")


class Limits(NamedTuple):
    """Bounds on the terms that become columns, in whole documents and occurrences."""

    min_count: int
    min_df: int
    max_df: int
    max_terms: int | None
    order: Callable[[Shard, Int64s], Int64s] = commonest_first


def prune(shard: Shard, limits: Limits) -> Int64s | None:
    """The numbers of the terms that stay, in order, or None if all do."""
    tests = []
    if limits.min_count > 1:
        tests.append(shard.counts >= limits.min_count)
    if limits.min_df > 1:
        tests.append(shard.document_frequencies >= limits.min_df)
    if limits.max_df < shard.documents:
        tests.append(shard.document_frequencies <= limits.max_df)
    most = limits.max_terms or len(shard.terms)
    if not tests and most >= len(shard.terms):
        return None
    kept = np.flatnonzero(np.logical_and.reduce(tests)) if tests else np.arange(len(shard.terms))
    return kept if len(kept) <= most else np.sort(kept[limits.order(shard, kept)[:most]])


def columns_of(kept: Int64s, terms: int) -> Int32s:
    """Each term's position among the kept, or -1."""
    columns = np.full(terms, -1, np.int32)
    columns[kept] = np.arange(len(kept), dtype=np.int32)
    return columns


def _documents(limit: int | float, documents: int) -> Fraction:
    """A share is taken as it is written, so 0.07 of 100 is exactly 7."""
    return Fraction(limit) if isinstance(limit, int) else Fraction(repr(limit)) * documents


def refuse_no_documents(documents: int) -> None:
    if not documents:
        raise DataError("There are no documents. Check that the input is not empty.")


def refuse_no_terms(shard: Shard) -> None:
    """Say why documents gave no term, if they gave none."""
    if not len(shard.terms):
        why = shard.why_no_terms or "Check the text column, and what the analysis settings drop."
        raise DataError(f"No terms were found in {plural(shard.documents, 'document')}. {why}")


def prune_by(shard: Shard, settings: Settings) -> Int64s | None:
    """Prune by the user's limits, and explain it if nothing is left."""
    refuse_no_terms(shard)
    least = math.ceil(_documents(settings.min_df, shard.documents))
    most = math.floor(_documents(settings.max_df, shard.documents))
    kept = prune(shard, Limits(settings.min_count, least, most, settings.max_terms))
    if kept is not None and not len(kept):
        raise DataError(_why_none_is_left(shard, settings, least, most))
    return kept


def _why_none_is_left(shard: Shard, settings: Settings, least: int, most: int) -> str:
    removed = f"removed all {plural(len(shard.terms), 'term')}"
    if least > (widest := int(shard.document_frequencies.max())):
        cause = f"the commonest is in {plural(widest, 'document')}. Use {widest} or less."
        return f"min_df={settings.min_df} {removed}: {cause}"
    if settings.min_count > (highest := int(shard.counts.max())):
        cause = f"the commonest occurs {plural(highest, 'time')}. Use {highest} or less."
        return f"min_count={settings.min_count} {removed}: {cause}"
    if most < (narrowest := int(shard.document_frequencies.min())):
        cause = f"the rarest is in {plural(narrowest, 'document')}. Use {narrowest} or more."
        return f"max_df={settings.max_df} {removed}: {cause}"
    limits = (
        f"min_count={settings.min_count}, min_df={settings.min_df} and max_df={settings.max_df}"
    )
    return f"Together, {limits} {removed}. Widen one of them."
