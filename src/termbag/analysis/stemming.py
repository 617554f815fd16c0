"""Stems and lemmas. Each maps a list of distinct words to a list as long."""

import ctypes
import functools
import threading
import weakref
from dataclasses import dataclass

import numpy as np
import Stemmer

from termbag.errors import SettingError, import_extra
from termbag.kernels.jit.instructions import SLACK
from termbag.kernels.snowball import LONGEST_WORD, Snowball, stem_words
from termbag.strings.packed import Strings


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


class _Stemmers(threading.local):
    """A thread's own stemmers, since one keeps its latest stem inside it."""

    def __init__(self) -> None:
        self._by_language: dict[str, Snowball] = {}
        self._owner = _Owner()

    def get(self, library: ctypes.CDLL, language: str) -> Snowball:
        if language not in self._by_language:
            if not (handle := library.sb_stemmer_new(language.encode(), b"UTF_8")):
                raise MemoryError
            weakref.finalize(self._owner, library.sb_stemmer_delete, handle).atexit = False
            functions = library.sb_stemmer_stem, library.sb_stemmer_length
            addresses = (ctypes.cast(each, ctypes.c_void_p).value or 0 for each in functions)
            self._by_language[language] = Snowball(handle, *addresses)
        return self._by_language[language]


class _Owner:
    """Lives as long as its thread."""


_stemmers = _Stemmers()


@dataclass(frozen=True)
class Stems:
    """Maps words to their Snowball stems. One that is too long, or is all ending, stays."""

    language: str  # Snowball's name for it

    def __call__(self, words: Strings) -> Strings:
        if (library := _snowball_library()) is None:
            return self._stemmed_by_python(words)
        count = len(words)
        room = 4 * words.size + 16 * count
        stems = Strings(np.empty(room + SLACK, np.uint8), np.empty(count + 1, np.int64))
        snowball = _stemmers.get(library, self.language)
        if not stem_words(snowball, words.data, words.offsets, stems.data, stems.offsets):
            raise MemoryError
        return stems

    def _stemmed_by_python(self, words: Strings) -> Strings:
        fitting = Strings.spans(
            words.data, words.offsets[:-1], words.sizes() * (words.sizes() <= LONGEST_WORD)
        )
        stems = Stemmer.Stemmer(self.language, 0).stemWords(fitting.well_formed().to_list())
        return Strings.of(stem or word for stem, word in zip(stems, words.to_list(), strict=True))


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
                is_word = 0 < len(word) <= LONGEST_WORD
                lemma = simplemma.lemmatize(word, lang=self._language) if is_word else word
                self._known[word] = lemma.lower() if self._lowercase and lemma != word else lemma
        return Strings.of(map(self._known.__getitem__, decoded))
