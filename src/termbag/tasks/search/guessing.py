"""An index whose first few documents did not show their language chooses again as it grows."""

from dataclasses import replace

from termbag.analysis.sampling import SAMPLE_SIZE
from termbag.strings.batches import Texts
from termbag.tasks.defaults import with_language
from termbag.tasks.search.segments import Content, Segment
from termbag.tasks.search.snapshot import Guess, Snapshot


def reconsidered(old: Snapshot, new: Snapshot) -> Snapshot:
    """`new`, which is `old` with more documents, in the language that they now show.

    A guess is looked at again when the documents have doubled, so few additions pay for it.
    """
    if old.guess is not None and len(new) >= 2 * old.guess.documents:
        undecided = old.guess.undecided
    elif old.pipeline.awaits_language and 0 < len(new) < SAMPLE_SIZE:
        undecided = old.pipeline
    else:
        return new
    if new.pipeline.settings.language != "en":
        return new
    whole = Segment.join(new.segments, new.pipeline.settings)
    texts = Texts.packed(whole.content.texts.data, whole.content.texts.offsets)
    pipeline, batches, doubt = with_language(undecided, [texts])
    if pipeline.settings.language != "en":
        segment = Segment.of(whole.ids, Content.read(batches, pipeline), whole.columns)
        return replace(new, pipeline=pipeline, segments=(segment,), guess=None)
    is_open = doubt and len(new) < SAMPLE_SIZE
    return replace(new, guess=Guess(undecided, len(new)) if is_open else None)
