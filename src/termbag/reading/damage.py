"""Whatever goes wrong while a file is read, as one clear error."""

import contextlib
from collections.abc import Iterator

from termbag.errors import DataError, TermbagError, UnreadableError


def _is_failure_to_read(error: BaseException) -> bool:
    if isinstance(error, TermbagError | MemoryError):
        return False
    # A parser written in Rust fails with a BaseException, whose class cannot be imported.
    return isinstance(error, Exception) or type(error).__name__ == "PanicException"


@contextlib.contextmanager
def naming_damage(name: str) -> Iterator[None]:
    """A parser can raise anything on a damaged file, so no list of exceptions would be whole."""
    try:
        yield
    except BaseException as error:
        if not _is_failure_to_read(error):
            raise
        if isinstance(error, PermissionError):
            raise UnreadableError(f"Cannot read {name}: Permission denied.") from error
        if isinstance(error, OSError) and error.strerror:
            raise DataError(f"Cannot read {name}: {error.strerror}.") from error
        reason = " ".join(str(error).split()) or type(error).__name__
        if isinstance(error, ImportError):
            raise DataError(
                f"Cannot read {name}: a package that it needs does not load ({reason:.200}). "
                "Install that package again."
            ) from error
        raise DataError(
            f"{name} is truncated or damaged, or in a form that cannot be read ({reason:.200}). "
            "Get a fresh copy, or save it again."
        ) from error
