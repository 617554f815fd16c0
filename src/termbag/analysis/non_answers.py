"""Emptying the texts that only say that there is nothing to say, as surveys have many."""

import functools
from dataclasses import dataclass

import numpy as np

from termbag.strings.batches import Texts
from termbag.strings.interner import Interner
from termbag.strings.packed import Strings

# The English ones turn up in every language, so they always apply.
_NON_ANSWERS = {
    "en": "n/a|none|nil|nothing|nope|no comment|no comments|no answer|no opinion|no idea|idk|"
    "not applicable|not sure|don't know|I don't know|do not know|I do not know|nothing to add|"
    "nothing else|nothing really|prefer not to say",
    "cs": "nevím|nic|bez komentáře",
    "da": "ved ikke|jeg ved det ikke|intet|ingenting|ingen kommentar|ingen kommentarer",
    "de": "k. A.|keine Angabe|keine Angaben|weiß nicht|weiss nicht|weiß ich nicht|weiss ich nicht|"
    "ich weiß nicht|ich weiß es nicht|keine Ahnung|kein Kommentar|keine Meinung|nichts|nix|"
    "entfällt",
    "es": "NS/NC|no sé|no se|no lo sé|nada|ninguno|ninguna|no aplica|sin comentarios",
    "fi": "EOS|en tiedä|en osaa sanoa|ei mitään|ei kommenttia|ei kommentteja",
    "fr": "RAS|NSP|je ne sais pas|ne sais pas|ne sait pas|rien|néant|rien à signaler|rien à dire|"
    "sans avis|sans objet|sans opinion|sans commentaire|pas de commentaire|aucune idée",
    "it": "non so|non lo so|non saprei|niente|nulla|nessuno|nessuna|nessun commento",
    "ja": "なし|無し|特になし|特に無し|特にない|特にありません|わからない|分からない|わかりません",
    "ko": "없음|없다|없습니다|모름|모르겠다|모르겠습니다",
    "nl": "n.v.t.|niet van toepassing|weet niet|weet ik niet|geen idee|geen mening|niets|niks|"
    "geen commentaar|geen opmerkingen",
    "no": "vet ikke|jeg vet ikke|ingenting|ingen kommentar|ingen kommentarer",
    "pl": "nie wiem|nic|brak|brak uwag|brak zdania|nie dotyczy|bez komentarza",
    "pt": "não sei|nada|nenhum|nenhuma|não se aplica|sem comentários|nada a declarar",
    "ru": "не знаю|ничего|нет ответа|без комментариев|затрудняюсь ответить",
    "sv": "vet ej|vet inte|jag vet inte|inget|ingenting|ingen åsikt|ingen kommentar",
    "tr": "yok|bilmiyorum|yorum yok|fikrim yok",
    "uk": "не знаю|нічого|без коментарів|важко відповісти",
    "zh": "无|没有|暂无|不知道|不清楚|無|沒有",
}
_LONGEST = 48  # bytes of UTF-8
_WIDEST_FORM = 2  # a Python string of such letters is at most so many times as large
# Each byte in lower case, or 0 for ASCII that is neither a letter nor a digit.
_KEY_BYTES = np.array(
    [byte if byte > 0x7F else ord(chr(byte).lower()) * chr(byte).isalnum() for byte in range(256)],
    np.uint8,
)


def _keys(texts: Strings) -> Strings:
    """What `k.A.`, `k. A.` and `ka` have in common."""
    data = _KEY_BYTES[texts.data[: texts.offsets[-1]]]
    kept = np.flatnonzero(data)
    return Strings.concatenate([Strings(data[kept], kept.searchsorted(texts.offsets))])


@functools.cache
def _known(codes: tuple[str, ...]) -> Interner:
    """`_keys` sees only ASCII, so the other ways to write each are listed."""
    lists = (_NON_ANSWERS[code] for code in ("en", *codes) if code in _NON_ANSWERS)
    spellings = [
        cased.replace("'", apostrophe) + ending
        for entry in "|".join(lists).split("|")
        for cased in (entry, entry.capitalize(), entry.upper())
        for apostrophe in "'’"
        for ending in ("", "。", "…")
    ]
    return Interner.of(Strings.of(dict.fromkeys(_keys(Strings.of(spellings)).to_list())))


@dataclass(frozen=True)
class DropNonAnswers:
    """Calling one gives the texts, with an empty one for each that is wholly a non-answer."""

    codes: tuple[str, ...]  # of the languages

    def __call__(self, texts: Texts) -> Texts:
        rows = np.flatnonzero(texts.pointers.sizes <= _WIDEST_FORM * _LONGEST)
        if not len(rows):
            return texts
        short = texts.take(rows).to_strings()
        candidates = np.flatnonzero(short.sizes() <= _LONGEST)
        rows = rows[candidates[_known(self.codes).find(_keys(short.take(candidates))) >= 0]]
        return texts.replaced(rows, Texts.of([""] * len(rows))) if len(rows) else texts
