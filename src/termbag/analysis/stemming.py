"""Stems and lemmas. Each maps a list of distinct words to a list as long."""

import ctypes
import functools
from dataclasses import dataclass

import numpy as np
import Stemmer

from termbag.errors import SettingError, import_extra
from termbag.kernels.jit.instructions import SLACK
from termbag.kernels.snowball import Snowball, stem_words
from termbag.strings.packed import Strings

_LONGEST_WORD = 256  # bytes; nothing longer is a word, and some stemmers are quadratic


@functools.cache
def _snowball_library() -> ctypes.CDLL | None:
    """Snowball's own functions inside PyStemmer, on the systems where they are visible.

    They need neither the GIL nor a Python string for each word, so threads stem side by side.
    """
    library = ctypes.CDLL(Stemmer.__file__)
    if not hasattr(library, "sb_stemmer_stem"):
        return None
    library.sb_stemmer_new.restype = ctypes.c_void_p
    library.sb_stemmer_delete.argtypes = [ctypes.c_void_p]
    return library


@functools.cache
def _addresses(library: ctypes.CDLL) -> list[int]:
    functions = library.sb_stemmer_stem, library.sb_stemmer_length
    return [ctypes.cast(function, ctypes.c_void_p).value or 0 for function in functions]


def _blank_long_words(words: Strings) -> Strings:
    if words.size <= _LONGEST_WORD:
        return words
    sizes = words.sizes()
    fits = sizes <= _LONGEST_WORD
    if fits.all():
        return words
    return Strings.spans(words.data, words.offsets[:-1], sizes * fits)


@dataclass(frozen=True)
class Stems:
    """Maps words to their Snowball stems."""

    language: str  # Snowball's name for it

    def __call__(self, words: Strings) -> Strings:
        stems = self._stem(_blank_long_words(words))
        sizes = stems.sizes()
        if sizes.all():
            return stems
        # A word that is too long, or is nothing but an ending, stays as it is.
        indices = np.arange(len(words))
        indices[sizes == 0] += len(words)
        return Strings.concatenate([stems, words]).take(indices)

    def _stem(self, words: Strings) -> Strings:
        library = _snowball_library()
        if library is None:
            stemmer = Stemmer.Stemmer(self.language, 0)
            return Strings.of(stemmer.stemWords(words.well_formed().to_list()))
        room = 4 * words.size + 16 * len(words)
        stems = Strings(np.empty(room + SLACK, np.uint8), np.empty(len(words) + 1, np.int64))
        handle = library.sb_stemmer_new(self.language.encode(), b"UTF_8")
        if not handle:
            raise MemoryError
        try:
            snowball = Snowball(handle, *_addresses(library))
            out = stems.data[:room]
            if not stem_words(snowball, words.data, words.offsets, out, stems.offsets):
                raise MemoryError
        finally:
            library.sb_stemmer_delete(handle)
        return stems


class Lemmas:
    """Maps words to their dictionary forms, and remembers each answer."""

    def __init__(self, language: str, lowercase: bool) -> None:
        simplemma = import_extra("simplemma", "lemmas", "lemmatize")
        try:
            simplemma.lemmatize("a", lang=language)
        except ValueError:
            raise SettingError(
                f"lemmatize={language!r} is not a language that has lemmas. Give a code such as "
                "'en'."
            ) from None
        self._language = language
        self._lowercase = lowercase
        self._known: dict[str, str] = {}

    def __call__(self, words: Strings) -> Strings:
        import simplemma

        decoded = words.to_list()
        for word in decoded:
            if word not in self._known:
                is_word = 0 < len(word) <= _LONGEST_WORD
                lemma = simplemma.lemmatize(word, lang=self._language) if is_word else word
                self._known[word] = lemma.lower() if self._lowercase and lemma != word else lemma
        return Strings.of(map(self._known.__getitem__, decoded))
