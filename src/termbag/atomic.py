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
def _drafting(path: str | os.PathLike[str]) -> Iterator[tuple[Path, Path]]:
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".{os.urandom(6).hex()}.draft{target.suffix}")
    _drafts.add(draft)
    try:
        yield draft, target
    except OSError as error:
        if isinstance(error, TermbagError):
            raise
        cause = error.strerror or error
        raise OutputError(f"Cannot write {path}: {cause}. Nothing was changed.") from error
    finally:
        _discard(draft)


@contextlib.contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yield a draft path beside `path`, and rename the draft over it if the block succeeds."""
    with _drafting(path) as (draft, target):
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


@contextlib.contextmanager
def replacing_folder(path: str | os.PathLike[str], pattern: str) -> Iterator[Path]:
    """The same for a folder. One that exists is replaced only if all it holds matches `pattern`."""
    with _drafting(path) as (draft, target):
        if target.exists() and not (
            target.is_dir() and all(f.match(pattern) for f in target.iterdir())
        ):
            raise OutputError(
                f"{path} exists, and is not a folder of {pattern} files. Name another."
            )
        draft.mkdir()
        yield draft
        for leftover in draft.glob(".*.draft*"):  # of a writer that was killed
            leftover.unlink()
        retired = draft.with_suffix(".old")
        if target.exists():
            shutil.copymode(target, draft)
            target.rename(retired)
        draft.rename(target)
        shutil.rmtree(retired, ignore_errors=True)


@contextlib.contextmanager
def scratch_beside(path: Path) -> Iterator[Path]:
    """A private folder for work in progress, which is removed like a draft."""
    with _drafting(path) as (folder, _):
        folder.mkdir(0o700)
        yield folder


def _discard(draft: Path) -> None:
    with contextlib.suppress(OSError):
        shutil.rmtree(draft) if draft.is_dir() else draft.unlink()
    _drafts.discard(draft)


def discard_drafts() -> None:
    """Remove unfinished output, for a process that is about to exit without unwinding."""
    for draft in list(_drafts):
        _discard(draft)
