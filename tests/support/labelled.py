"""Labelled texts for classifiers to learn."""

from support import generated


def examples(count, seed, classes="abc"):
    """Texts that each hold one word that tells their class."""
    labels = [classes[at % len(classes)] for at in range(count)]
    filler = generated.prose(count, seed=seed, words=30, longest=8)
    return [f"{text} clue{label}" for text, label in zip(filler, labels, strict=True)], labels


def tagged(count, seed):
    """Texts with a clue for each of their tags, which are from none to all of a, b and c."""
    lists = [[tag for bit, tag in enumerate("abc") if at >> bit & 1] for at in range(count)]
    filler = generated.prose(count, seed=seed, words=30, longest=8)
    clues = (" ".join(f"clue{tag}" for tag in tags) for tags in lists)
    return [f"{text} the {clue}" for text, clue in zip(filler, clues, strict=True)], lists
