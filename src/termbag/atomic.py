"""Output that is written whole or not at all."""

import contextlib
import os
import shutil
import stat
from collections.abc import Iterator
from pathlib import Path

from termbag.errors import OutputError, TermbagError

_drafts: set[Path] = set()


@contextlib.contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yield a draft path beside `path`, and rename the draft over it if the block succeeds."""
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".{os.urandom(6).hex()}.draft{target.suffix}")
    _drafts.add(draft)
    try:
        if target.exists() and not target.is_file():
            raise OutputError(f"Cannot write {path}: it is not a regular file. Name a file.")
        draft.touch(
            stat.S_IMODE(target.stat().st_mode) | stat.S_IWUSR if target.exists() else 0o666
        )
        yield draft
        with draft.open("r+b") as written:
            os.fsync(written.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        if isinstance(error, TermbagError):
            raise
        cause = error.strerror or error
        raise OutputError(f"Cannot write {path}: {cause}. Nothing was changed.") from error
    finally:
        _discard(draft)


def _discard(draft: Path) -> None:
    with contextlib.suppress(OSError):
        draft.unlink()
    _drafts.discard(draft)


def discard_drafts() -> None:
    """Remove unfinished output, for a process that is about to exit without unwinding."""
    for draft in list(_drafts):
        _discard(draft)
