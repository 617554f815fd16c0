"""An index whose first few documents did not show their language chooses again as it grows."""

from dataclasses import replace

from termbag.analysis.identifying import looks_english
from termbag.analysis.sampling import SAMPLE_SIZE, Sample
from termbag.strings.batches import Batch, Texts
from termbag.tasks.search.segments import Content, Segment
from termbag.tasks.search.snapshot import Guess, Snapshot
from termbag.vectorizing.choosing import chosen_for
from termbag.vectorizing.pipeline import Pipeline


def _texts_in(snapshot: Snapshot) -> list[Batch]:
    by_segment = (segment.live_texts() for segment in snapshot.segments)
    return [Texts.packed(texts.data, texts.offsets) for texts in by_segment]


def _with_any_guess(snapshot: Snapshot, undecided: Pipeline) -> Snapshot:
    """The snapshot, whose language was just chosen, with a guess if English was only assumed."""
    may_change = snapshot.pipeline.settings.language == "en" and len(snapshot) < SAMPLE_SIZE
    if may_change and not looks_english(Sample.of(_texts_in(snapshot)).excerpts()):
        return replace(snapshot, guess=Guess(undecided, len(snapshot)))
    return replace(snapshot, guess=None)


def reconsidered(old: Snapshot, new: Snapshot) -> Snapshot:
    """`new`, which is `old` with more documents, in the language that they now show.

    A guess is looked at again when the documents have doubled, so few additions pay for it.
    """
    if old.pipeline.awaits_language:
        return _with_any_guess(new, old.pipeline)
    if old.guess is None or len(new) < 2 * old.guess.documents:
        return new
    pipeline, batches = chosen_for(old.guess.undecided, _texts_in(new))
    if pipeline.settings.language == "en":
        return _with_any_guess(new, old.guess.undecided)
    whole = Segment.join(new.segments, new.pipeline.settings)
    segment = Segment.of(whole.ids, Content.read(batches, pipeline), whole.columns)
    return replace(new, pipeline=pipeline, segments=(segment,), guess=None)
