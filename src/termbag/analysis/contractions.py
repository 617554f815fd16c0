"""English contractions, whole and in the pieces that an apostrophe would cut them into."""

from collections.abc import Iterable

BEFORE_T = (
    *("ain", "aren", "can", "couldn", "didn", "doesn", "don", "hadn", "hasn", "haven", "isn"),
    *("mightn", "mustn", "needn", "shan", "shouldn", "wasn", "weren", "won", "wouldn"),
)
_NEGATIVES = tuple(f"{piece}'t" for piece in BEFORE_T)
FORMS_OF_NOT = (*_NEGATIVES, *(f"{piece}t" for piece in BEFORE_T), "n't", "cannot", "nor")

_SUBJECTS = ("i", "you", "he", "she", "it", "we", "they", "that", "there", "what", "who")
_MODALS = ("could", "might", "must", "should", "would")
_WHOLE = (
    *_NEGATIVES,
    *(f"{subject}'{verb}" for subject in _SUBJECTS for verb in ("d", "ll", "re", "ve")),
    *(f"{modal}'ve" for modal in _MODALS),
    *("i'm", "e.g", "i.e"),
)
# `can` is a stop word in its own right, and a lone `s`, as in file(s), means nothing.
_PIECES = {*BEFORE_T, "t", "d", "m", "ll", "re", "ve"} - {"can"}


def with_whole_contractions(english_stop_words: Iterable[str]) -> list[str]:
    """The English stop list for text whose contractions stay whole."""
    return [*(word for word in english_stop_words if word not in _PIECES), *_WHOLE]
