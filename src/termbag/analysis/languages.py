"""The languages that have stop words or a stemmer."""

from importlib import resources

from termbag.errors import SettingError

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
    # These need neither stop words nor stems from us.
    "zh": "chinese",
    "ja": "japanese",
    "ko": "korean",
    "th": "thai",
    "vi": "vietnamese",
}
_STOP_LISTS = resources.files("termbag.analysis") / "stop_words"


def _name(language: str) -> str:
    return _NAMES.get(language.lower().replace("_", "-").partition("-")[0], language.lower())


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


def stop_list(language: str) -> list[str]:
    if not _has_stop_list(name := _name(language)):
        known = list(filter(_has_stop_list, _NAMES.values()))
        raise _unknown("stop_words", language, "that has a stop list", known)
    return (_STOP_LISTS / f"{name}.txt").read_text("utf-8").split()


def stemmer_name(language: str) -> str:
    if not _has_stemmer(name := _name(language)):
        known = list(filter(_has_stemmer, _NAMES.values()))
        raise _unknown("stem", language, "that has a stemmer", known)
    return name


def language_code(language: str) -> str:
    return next((code for code, name in _NAMES.items() if name == _name(language)), language)


def language_settings(language: str | None) -> dict[str, str]:
    """The `stop_words` and `stem` settings that a language has."""
    if language is None or (name := _name(str(language))) == "none":
        return {}
    if name not in _NAMES.values():
        raise _unknown("language", language, "that termbag knows", list(_NAMES.values()))
    offers = {"stop_words": _has_stop_list(name), "stem": _has_stemmer(name)}
    return {setting: language for setting, offered in offers.items() if offered}


def codes_in(language: str | None) -> tuple[str, ...]:
    """The codes in a `language` setting that has been chosen, such as "de,en", main one first."""
    return tuple(language_code(each.strip()) for each in language.split(",")) if language else ()
