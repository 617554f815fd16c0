"""The settings of a vectorizer. Nothing slow is imported here, because `--help` needs them."""

from termbag.settings.arguments import SettingArguments, WeightArguments
from termbag.settings.declaration import (
    NOT_WORD_BY_WORD,
    WORD_SETTINGS,
    Settings,
    names_in,
    refuse_unknown,
)
from termbag.settings.signatures import shows_settings, signature_with_settings
from termbag.settings.values import WEIGHTINGS

__all__ = [
    "NOT_WORD_BY_WORD",
    "WEIGHTINGS",
    "WORD_SETTINGS",
    "SettingArguments",
    "Settings",
    "WeightArguments",
    "names_in",
    "refuse_unknown",
    "shows_settings",
    "signature_with_settings",
]
