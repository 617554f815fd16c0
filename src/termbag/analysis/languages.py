"""The languages that have stop words or a stemmer."""

import dataclasses
from collections.abc import Mapping
from importlib import resources
from typing import Any

from termbag.errors import SettingError
from termbag.settings import Settings

AUTO = "auto"  # as a `language`, yet to be chosen; as `stop_words` or `stem`, that language's
_FULLER = "+"  # after a code: its stop list, with all else that says nothing

_NAMES = {
    "ar": "arabic",
    "hy": "armenian",
    "eu": "basque",
    "ca": "catalan",
    "cs": "czech",
    "da": "danish",
    "nl": "dutch",
    "en": "english",
    "eo": "esperanto",
    "et": "estonian",
    "fi": "finnish",
    "fr": "french",
    "de": "german",
    "el": "greek",
    "hi": "hindi",
    "hu": "hungarian",
    "id": "indonesian",
    "ga": "irish",
    "it": "italian",
    "lt": "lithuanian",
    "ne": "nepali",
    "no": "norwegian",
    "fa": "persian",
    "pl": "polish",
    "pt": "portuguese",
    "ro": "romanian",
    "ru": "russian",
    "sr": "serbian",
    "st": "sesotho",
    "es": "spanish",
    "sv": "swedish",
    "ta": "tamil",
    "tr": "turkish",
    "yi": "yiddish",
    # These have no stemmer.
    "bn": "bengali",
    "bg": "bulgarian",
    "hr": "croatian",
    "he": "hebrew",
    "sk": "slovak",
    "uk": "ukrainian",
    "zh": "chinese",
    "ja": "japanese",
    "ko": "korean",
    "th": "thai",
    "vi": "vietnamese",
}
_STOP_LISTS = resources.files("termbag.analysis") / "stop_words"


def _name(language: str) -> str:
    return _NAMES.get(language.lower().replace("_", "-").partition("-")[0], language.lower())


def english_name(code: str) -> str:
    return _name(code).capitalize()


def _has_stop_list(name: str) -> bool:
    return name in _NAMES.values() and (_STOP_LISTS / f"{name}.txt").is_file()


def _has_stemmer(name: str) -> bool:
    import Stemmer

    return name in Stemmer.algorithms()


def _unknown(setting: str, language: str, what: str, names: list[str]) -> SettingError:
    codes = ", ".join(sorted(code for code, name in _NAMES.items() if name in names))
    return SettingError(
        f"{setting}={language!r} is not a language {what}. Use one of {codes}, or none."
    )


def _entries(file_name: str) -> list[str]:
    return (_STOP_LISTS / f"{file_name}.txt").read_text("utf-8").split()


def _has_more_stop_words(name: str) -> bool:
    return (_STOP_LISTS / f"{name}-more.txt").is_file()


def codes_with_stop_list() -> list[str]:
    return [code for code, name in _NAMES.items() if _has_stop_list(name)]


def stop_list(languages: str) -> list[str]:
    """The entries of the lists in a `stop_words` setting, such as "en" or "de+,en"."""
    entries = []
    for language in map(str.strip, languages.split(",")):
        if not _has_stop_list(name := _name(language.removesuffix(_FULLER))):
            known = list(filter(_has_stop_list, _NAMES.values()))
            raise _unknown("stop_words", language, "that has a stop list", known)
        entries += _entries(name)
        if language.endswith(_FULLER) and _has_more_stop_words(name):
            entries += _entries(f"{name}-more")
    return entries


def codes_of_fuller_lists(stop_words: object) -> tuple[str, ...]:
    """The languages whose fuller list a `stop_words` setting names."""
    names = map(str.strip, stop_words.split(",") if isinstance(stop_words, str) else [])
    return tuple(language_code(name[:-1]) for name in names if name.endswith(_FULLER))


def stemmer_name(language: str) -> str:
    if not _has_stemmer(name := _name(language)):
        known = list(filter(_has_stemmer, _NAMES.values()))
        raise _unknown("stem", language, "that has a stemmer", known)
    return name


def language_code(language: str) -> str:
    return next((code for code, name in _NAMES.items() if name == _name(language)), language)


def is_known(language: str) -> bool:
    return _name(language) in _NAMES.values()


def codes_in(language: str | None) -> tuple[str, ...]:
    """The codes in a `language` setting that has been chosen, such as "de,en", main one first."""
    if language is None or language == AUTO:
        return ()
    return tuple(dict.fromkeys(language_code(each.strip()) for each in language.split(",")))


def language_settings(language: str | None, for_search: bool) -> dict[str, str | None]:
    """The `stop_words` and `stem` that follow from a language. The stems are the main one's.

    Search ranks a little worse with the fuller stop lists, so it takes the usual ones.
    """
    codes = codes_in(language)
    suffix = "" if for_search else _FULLER
    lists = [code + suffix for code in codes if _has_stop_list(_name(code))]
    # English stems leave other scripts alone, so they can serve beside Chinese or Thai.
    stemmed = (code for code in codes if code in (codes[0], "en") and _has_stemmer(_name(code)))
    return {"stop_words": ",".join(lists) or None, "stem": next(stemmed, None)}


def known_codes(language: str) -> tuple[str, ...]:
    """`codes_in`, for a value that a user gave."""
    codes = codes_in(language)
    for code in codes:
        if not is_known(code):
            raise _unknown("language", code, "that termbag knows", list(_NAMES.values()))
    return codes


def in_language(settings: Settings, language: str) -> Settings:
    """The settings with this language, and with its stop words and stems where they awaited it."""
    changes: dict[str, Any] = {
        name: value
        for name, value in language_settings(language, settings.loose).items()
        if getattr(settings, name) == AUTO
    }
    return dataclasses.replace(settings, language=",".join(known_codes(language)), **changes)


def without_awaited(settings: Settings) -> Settings:
    """The settings less those that wait for the language to be chosen."""
    if settings.language != AUTO:
        return settings
    names = ("language", "stop_words", "stem")
    awaited: dict[str, Any] = {name: None for name in names if getattr(settings, name) == AUTO}
    return dataclasses.replace(settings, **awaited)


def settings_with_language(given: Mapping[str, Any]) -> Settings:
    """Settings in which `language` sets whichever of `stop_words` and `stem` are not given."""
    settings = Settings.of(given)
    if (language := settings.language) is None:
        return settings
    following = {}
    if settings.unit == "word":
        following["stop_words"] = AUTO
        if not settings.lemmatize:
            following["stem"] = AUTO
    settings = Settings.of(following | {name: getattr(settings, name) for name in given})
    return settings if language == AUTO else in_language(settings, language)
