"""Weightings: a choice of tf, idf and norm. The names are presets."""

import math
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from termbag.base.arrays import Floats
from termbag.base.threads import even_ranges, in_parallel, share_count
from termbag.counting.rows import Rows, row_bound
from termbag.counting.shard import Shard
from termbag.errors import SettingError
from termbag.kernels import weigh as kernels
from termbag.kernels.weigh import Formula
from termbag.settings import Settings

_NOTHING = np.zeros(0)
_LOGS = np.log(np.arange(256).clip(1))
_EXACT_LOGARITHMS = {math.e: np.log, 2: np.log2, 10: np.log10}


class Logarithm(NamedTuple):
    """The logarithm to one base."""

    base: float

    @property
    def name(self) -> str:
        return "ln" if self.base == math.e else f"log{self.base:.15g}"

    @property
    def scale(self) -> float:
        """What a natural logarithm is multiplied by."""
        return 1 / math.log(self.base)

    def __call__(self, values: NDArray[Any]) -> Any:
        exact = _EXACT_LOGARITHMS.get(self.base)
        return exact(values) if exact else np.log(values) * self.scale

    def of_one_plus(self, values: NDArray[Any]) -> Any:
        return np.log1p(values) * self.scale


class Factor(NamedTuple):
    """A tf, an idf or a norm: its formula for people, and its kernel code or function."""

    formula: str
    how: Any
    usual_base: float = math.e  # of each `log` in the formula

    def logarithm(self, log_base: float | None) -> Logarithm:
        return Logarithm(log_base or self.usual_base)

    def written(self, log_base: float | None) -> str:
        """The formula, with the base of its logarithms."""
        return self.formula.replace("log", self.logarithm(log_base).name)


TF = {
    "count": Factor("count", kernels.COUNT),
    "binary": Factor("1", kernels.BINARY),
    "relative": Factor("count / length", kernels.RELATIVE),
    "log": Factor("1 + log(count)", kernels.LOG),
    "log2": Factor("1 + log(count)", kernels.LOG, 2),
    "double_log2": Factor("1 + log(1 + log(count))", kernels.DOUBLE_LOG, 2),
    "augmented": Factor("0.5 + 0.5 count / greatest count", kernels.AUGMENTED),
    "log_average": Factor("(1 + log(count)) / (1 + log(mean count))", kernels.LOG_AVERAGE, 2),
    "bm25": Factor("count / (count + k1 (1 - b + b length / mean length))", kernels.BM25),
}
IDF = {
    "none": Factor("1", None),
    "plain": Factor("log(N / df)", lambda log, n, df: log(n / df)),
    "smooth": Factor("log((1 + N) / (1 + df)) + 1", lambda log, n, df: log((1 + n) / (1 + df)) + 1),
    "unsmoothed": Factor("log(N / df) + 1", lambda log, n, df: log(n / df) + 1),
    "log2": Factor("log(N / df)", lambda log, n, df: log(n / df), 2),
    "log2_plus": Factor("log((N + 1) / df)", lambda log, n, df: log((n + 1) / df), 2),
    "odds": Factor(
        "max(0, log((N - df) / df))", lambda log, n, df: log(np.fmax((n - df) / df, 1)), 2
    ),
    "bm25": Factor(
        "log(1 + (N - df + 0.5) / (df + 0.5))",
        lambda log, n, df: log.of_one_plus((n - df + 0.5) / (df + 0.5)),
    ),
}
NORM = {
    "none": Factor("1", kernels.NO_NORM),
    "l1": Factor("the sum of the row", kernels.L1),
    "l2": Factor("the square root of the row's sum of squares", kernels.L2),
    "unique": Factor("the number of terms in the row", kernels.UNIQUE),
    "characters": Factor("the row's length in characters", kernels.CHARACTERS),
}
_PRESETS = {
    "count": ("count", "none", "none"),
    "binary": ("binary", "none", "none"),
    "frequency": ("count", "none", "l1"),
    "textbook": ("relative", "plain", "none"),
    "tfidf": ("count", "smooth", "l2"),
    "sublinear": ("log", "smooth", "l2"),
    "bm25": ("bm25", "bm25", "none"),
}
_SMART_LETTERS = (
    {
        "n": "count",
        "t": "count",
        "b": "binary",
        "l": "log2",
        "d": "double_log2",
        "a": "augmented",
        "L": "log_average",
    },
    {"n": "none", "x": "none", "f": "log2", "t": "log2_plus", "p": "odds"},
    {"n": "none", "x": "none", "c": "l2", "u": "unique", "b": "characters"},
)


def refuse_ppmi(settings: Settings) -> None:
    """For whatever has documents as its rows."""
    if settings.weighting == "ppmi":
        raise SettingError(
            "weighting='ppmi' is for pairs of terms, and these rows are documents. Use it with "
            "cooccurrences, or choose another weighting, such as tfidf."
        )


class WeightingScheme(NamedTuple):
    """Which tf, idf and norm the settings ask for. It knows nothing of any corpus."""

    tf: str
    idf: str
    norm: str
    pivot: float | None = None
    slope: float = 1.0
    k1: float = 0.0
    b: float = 0.0
    log_base: float | None = None

    @classmethod
    def of(cls, settings: Settings) -> Self:
        refuse_ppmi(settings)
        if settings.weighting in _PRESETS:
            tf, idf, norm = _PRESETS[settings.weighting]
        else:
            letters = settings.weighting.removeprefix("smart:")
            tf, idf, norm = map(dict.__getitem__, _SMART_LETTERS, letters)
        if settings.norm != "auto":
            norm = settings.norm or "none"
        if settings.pivot is not None and norm == "none":
            norm = "l2"
        log_base = None if settings.log_base is None else float(settings.log_base)
        return cls(tf, idf, norm, settings.pivot, settings.slope, settings.k1, settings.b, log_base)

    @property
    def is_whole(self) -> bool:
        """Whether every weight is a whole number."""
        return self.tf in ("count", "binary") and self.idf == self.norm == "none"

    @property
    def is_cosine(self) -> bool:
        return self.norm == "l2" and self.pivot is None

    @property
    def needs_corpus(self) -> bool:
        pivots_on_mean = self.pivot is None and self.norm in ("unique", "characters")
        return self.idf != "none" or pivots_on_mean

    def formula(self, corpus: Shard) -> Formula:
        """Put in the figures of the corpus that was fitted."""
        documents = max(corpus.documents, 1)
        pivot = self.pivot
        sizes = _NOTHING
        if self.norm == "characters":
            sizes = np.fromiter(map(len, corpus.terms.to_list()), float, len(corpus.terms)) + 1
        if pivot is None and self.norm in ("unique", "characters"):
            if self.norm == "unique":
                pivot = float(corpus.document_frequencies.sum()) / documents
            else:
                pivot = float(corpus.counts @ sizes) / documents
        idf = None
        if self.idf != "none":
            idf = inverse_frequencies(
                self.idf,
                corpus.documents,
                corpus.document_frequencies,
                unseen=0,
                log_base=self.log_base,
            )
        return plain_formula(self.tf, idf, self.norm)._replace(
            term_sizes=sizes,
            log_scale=TF[self.tf].logarithm(self.log_base).scale,
            pivot=pivot or 0.0,
            slope=1.0 if pivot is None else self.slope,
            k1=self.k1,
            b=self.b,
            mean_length=corpus.length / documents or 1.0,
        )


def plain_formula(tf: str, idf: Floats | None, norm: str) -> Formula:
    """A formula with natural logarithms, no pivot and no BM25, for `weigh`."""
    idf = _NOTHING if idf is None else idf
    return Formula(TF[tf].how, NORM[norm].how, idf, _NOTHING, _LOGS, 1.0, 0.0, 1.0, 0.0, 0.0, 1.0)


def inverse_frequencies(
    idf: str,
    documents: int,
    document_frequencies: NDArray[Any],
    dtype: Any = float,
    unseen: int | None = None,
    log_base: float | None = None,
) -> NDArray[Any]:
    """Each term's idf. With `unseen`, that is the idf of a term that is in no document."""
    # With fewer possible values than terms, each value is worked out once and looked up.
    by_table = documents < len(document_frequencies)
    df = np.arange(documents + 1) if by_table else document_frequencies
    log = IDF[idf].logarithm(log_base)
    with np.errstate(divide="ignore", invalid="ignore"):
        values: NDArray[Any] = IDF[idf].how(log, documents, df.astype(dtype))
    if unseen is not None:
        values[df == 0] = unseen
    return values.take(document_frequencies) if by_table else values


def weigh(rows: Rows, formula: Formula, weights: NDArray[Any], threads: int | None) -> NDArray[Any]:
    """Write a weight for each cell into `weights`, which may be `rows.counts` itself."""
    if (shares := share_count(len(weights), threads)) == 1:
        _weigh_part(rows, formula, weights)
        return weights
    parts = [
        rows._replace(indptr=rows.indptr[start : stop + 1], lengths=rows.lengths[start:])
        for start, stop in even_ranges(rows.indptr, shares)
    ]
    in_parallel(lambda part: _weigh_part(part, formula, weights), parts, shares)
    return weights


def _weigh_part(rows: Rows, formula: Formula, weights: NDArray[Any]) -> None:
    indptr, indices, counts, lengths, _ = rows
    room = np.empty(row_bound(indptr, len(weights)))
    kernels.weigh_rows(formula, indptr, indices, counts, lengths, room, weights)


class FittedWeighting:
    """A scheme with the figures of one corpus, such as its idf: it turns counts into weights."""

    def __init__(self, settings: Settings, corpus: Shard) -> None:
        self.settings = settings
        self.corpus = corpus
        self.scheme = WeightingScheme.of(settings)
        self.formula = self.scheme.formula(corpus)
        self.dtype = np.int64 if self.scheme.is_whole else np.float64
        self.makes_zeros = not self.formula.idf.all()

    def weights(self, rows: Rows) -> NDArray[Any]:
        return weigh(
            rows, self.formula, np.empty(len(rows.counts), self.dtype), self.settings.threads
        )

    def for_groups(self, groups: Shard) -> Self:
        """The weighting of rows that were added up, as if the groups were the documents."""
        return type(self)(self.settings, groups)

    def matrix(self, rows: Rows) -> Any:
        """The weighted rows as a CSR matrix with no stored zeros."""
        return self.matrix_of(rows, self.weights(rows))

    def matrix_of(self, rows: Rows, weights: NDArray[Any]) -> Any:
        """The same, from weights that are known already."""
        matrix = rows.own_matrix(weights)
        if self.makes_zeros:
            matrix.eliminate_zeros()
        return matrix
