"""What termbag raises and warns. Every message says what is wrong, where, and what to do."""

import importlib
from types import ModuleType


class TermbagError(Exception):
    """The root of termbag's errors."""


class SettingError(TermbagError, ValueError):
    """A setting has a value that cannot be used."""


class UnknownSettingError(SettingError, TypeError):
    """No setting has this name."""


class DataError(TermbagError, ValueError):
    """The input cannot be read, or cannot give what was asked for."""


class UnknownIdError(DataError, KeyError):
    """No document has this id."""

    __str__ = Exception.__str__  # a KeyError would put its message in quotes


class InputTypeError(DataError, TypeError):
    """Something other than texts was given where texts are expected."""


class MissingInputError(DataError, FileNotFoundError):
    """An input does not exist."""


class UnreadableError(DataError):
    """A sound file that termbag cannot read: locked, a scan, a refused format, or not text."""


class SavedFileError(DataError):
    """A saved file is damaged, foreign, or from a newer termbag."""


class NotFittedError(TermbagError, ValueError):
    """A model was used before it was fitted."""


class OutputError(TermbagError, OSError):
    """A file could not be written. What was there before is unchanged."""


class OverwriteError(OutputError, SettingError):
    """An output was given the name of something that must not be lost."""


class MissingExtraError(TermbagError, ImportError):
    """A feature needs a package that comes with an extra."""


class TermbagWarning(UserWarning):
    """The result is right, but may not be what was meant."""


def import_extra(module: str, extra: str, purpose: str) -> ModuleType:
    """Import an optional dependency, or say which extra brings it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise MissingExtraError(
            f"{purpose} needs the '{extra}' extra. In termbag's folder, run: "
            f'pip install ".[{extra}]" (the extra is termbag[{extra}]).'
        ) from error
