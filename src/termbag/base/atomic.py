"""Output that is written whole or not at all: a hidden draft, which is renamed when it is done."""

import contextlib
import os
import shutil
import stat
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path, PurePath

from termbag.base import guard, s3, uploads
from termbag.errors import OutputError, TermbagError

_OPEN_FILES_ARE_LOCKED = sys.platform == "win32"
_PAUSES = (0.01, 0.03, 0.1, 0.3, 0.5, 1.0)  # seconds

_targets_of_drafts: dict[Path, Path] = {}


@contextlib.contextmanager
def _drafting(path: str | os.PathLike[str]) -> Iterator[tuple[Path, Path]]:
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".{os.urandom(6).hex()}.draft{target.suffix}")
    _targets_of_drafts[draft] = target
    try:
        yield draft, target
    except OSError as error:
        if isinstance(error, TermbagError):
            raise
        cause = error.strerror or error
        message = f"Cannot write {path}: {cause}. Nothing was changed."
        if _OPEN_FILES_ARE_LOCKED and isinstance(error, PermissionError):
            message += " If another program has it open, close it there."
        raise OutputError(message) from error
    finally:
        _discard(draft, target)


@contextlib.contextmanager
def replacing(
    path: str | os.PathLike[str], is_model: Callable[[Path], bool] | None = None
) -> Iterator[Path]:
    """Yield a draft path beside `path`, and rename the draft over it if the block succeeds.

    `guard.check_file` says what may be replaced, and what `is_model` means.
    """
    if s3.is_address(path):
        with _uploading([path], is_model) as (draft,):
            yield draft
        return
    with _drafting(path) as (draft, target):
        guard.check_file(path, is_model)
        draft.touch(
            stat.S_IMODE(target.stat().st_mode) | stat.S_IWUSR if target.exists() else 0o666
        )
        yield draft
        with draft.open("r+b") as written:
            os.fsync(written.fileno())
        guard.check_file(path, is_model)  # the block may have read more
        if target.exists():
            shutil.copymode(target, draft)
        _rename_over(draft, target)
        guard.note_output(path)


def _rename_over(draft: Path, target: Path) -> None:
    """Windows refuses while either file is open, so wait for a reader or a virus scanner."""
    for pause in _PAUSES if _OPEN_FILES_ARE_LOCKED else ():
        with contextlib.suppress(PermissionError):
            draft.replace(target)
            return
        time.sleep(pause)
    draft.replace(target)


@contextlib.contextmanager
def replacing_together(paths: Sequence[str | os.PathLike[str]]) -> Iterator[list[Path]]:
    """The same for a file and its side files. None is replaced until all are written."""
    with contextlib.ExitStack() as stack:
        if s3.is_address(paths[0]):
            yield stack.enter_context(_uploading(paths))
        else:
            yield [stack.enter_context(replacing(path)) for path in paths]


@contextlib.contextmanager
def _uploading(
    paths: Sequence[str | os.PathLike[str]], is_model: Callable[[Path], bool] | None = None
) -> Iterator[list[Path]]:
    """Drafts of objects are local files, since some writers seek."""
    addresses = list(map(s3.address_of, paths))
    for address in addresses:
        guard.check_file(address, is_model)
    with scratch_beside(Path(tempfile.gettempdir(), Path(addresses[0]).name)) as folder:
        drafts = [folder / f"{number}{Path(each).suffix}" for number, each in enumerate(addresses)]
        yield drafts
        for address in addresses:
            guard.check_file(address, is_model)  # the block may have read more
        uploads.upload(drafts, addresses)


@contextlib.contextmanager
def replacing_folder(
    path: str | os.PathLike[str], is_part: Callable[[Path], bool]
) -> Iterator[PurePath]:
    """The same for a folder. One that exists is replaced only if it holds nothing but parts."""
    if s3.is_address(path):
        with uploads.new_folder(s3.address_of(path)) as hidden:
            yield hidden
        return
    with _drafting(path) as (draft, target):
        guard.check_folder(path, is_part)
        draft.mkdir()
        yield draft
        for leftover in draft.glob(".*.draft*"):  # of a writer that was killed
            leftover.unlink()
        guard.check_folder(path, is_part)
        if target.exists():
            shutil.copymode(target, draft)
            target.rename(_retired(draft))
        draft.rename(target)


@contextlib.contextmanager
def scratch_beside(path: Path) -> Iterator[Path]:
    """A private folder for work in progress, which is removed like a draft."""
    with _drafting(path) as (folder, _):
        folder.mkdir(0o700)
        yield folder


def _retired(draft: Path) -> Path:
    """Where the old folder waits, since a rename cannot replace a folder in one step."""
    return draft.with_name(f"{draft.name}.old")


def _discard(draft: Path, target: Path) -> None:
    with contextlib.suppress(OSError):
        if target.exists():
            shutil.rmtree(_retired(draft))
        else:  # stopped between the two renames, if there was an old folder
            _retired(draft).rename(target)
    with contextlib.suppress(OSError):
        if draft.is_dir():
            shutil.rmtree(draft)
        else:
            draft.unlink()
    _targets_of_drafts.pop(draft, None)


def discard_drafts() -> None:
    """Remove unfinished output, for a process that is about to exit without unwinding."""
    for draft, target in list(_targets_of_drafts.items()):
        _discard(draft, target)
    uploads.discard_unfinished()
