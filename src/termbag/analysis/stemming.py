"""Stems and lemmas. Each respells a list of distinct words."""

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
    """Snowball's own functions inside PyStemmer, on the systems where they are visible."""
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


@dataclass(frozen=True)
class Stems:
    language: str  # Snowball's name for it

    def __call__(self, words: Strings) -> Strings:
        cut = words
        if (
            words.size > _LONGEST_WORD
            and (too_long := (sizes := words.sizes()) > _LONGEST_WORD).any()
        ):
            cut = Strings.spans(words.data, words.offsets[:-1], sizes * ~too_long)
        stems = self._stem(cut)
        if (found := stems.sizes()).all():
            return stems
        # A word that is too long, or is nothing but an ending, stays as it is.
        return Strings.concatenate([stems, words]).take(
            np.arange(len(words)) + len(words) * (found == 0)
        )

    def _stem(self, words: Strings) -> Strings:
        library = _snowball_library()
        if library is None:
            stemmer = Stemmer.Stemmer(self.language, 0)
            return Strings.of(stemmer.stemWords(words.well_formed().to_list()))
        room = 4 * words.size + 16 * len(words)
        stems = Strings(np.empty(room + SLACK, np.uint8), np.empty(len(words) + 1, np.int64))
        handle = library.sb_stemmer_new(self.language.encode(), b"UTF_8")
        try:
            snowball = Snowball(handle or 0, *_addresses(library))
            if not (
                handle
                and stem_words(
                    snowball, words.data, words.offsets, stems.data[:room], stems.offsets
                )
            ):
                raise MemoryError
        finally:
            library.sb_stemmer_delete(handle)
        return stems


class Lemmas:
    def __init__(self, language: str, lowercase: bool) -> None:
        simplemma = import_extra("simplemma", "lemmas", "lemmatize")
        try:
            simplemma.lemmatize("a", lang=language)
        except ValueError:
            raise SettingError(
                f"lemmatize={language!r} is not a language that has lemmas. Give a code such as "
                "'en'."
            ) from None
        self._language, self._lowercase = language, lowercase
        self._known: dict[str, str] = {}

    def __call__(self, words: Strings) -> Strings:
        import simplemma

        spelled = words.to_list()
        for word in spelled:
            if word not in self._known:
                is_word = 0 < len(word) <= _LONGEST_WORD
                lemma = simplemma.lemmatize(word, lang=self._language) if is_word else word
                self._known[word] = lemma.lower() if self._lowercase and lemma != word else lemma
        return Strings.of(map(self._known.__getitem__, spelled))
