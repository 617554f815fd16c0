"""What an output may replace. Every file that termbag writes passes this check.

Readers note each file that they take in, and for the rest of the process no output replaces it.
"""

import os
import stat
from collections.abc import Callable
from pathlib import Path

from termbag.base import s3, uploads
from termbag.base.wording import without_secrets
from termbag.errors import OutputError, OverwriteError

_ANY_WRITE_PERMISSION = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH

# An identity finds an input under any name, and a path finds one that was edited since.
_input_identities: set[tuple[int, ...]] = set()
_input_paths: set[str] = set()


def _identity(status: os.stat_result) -> tuple[int, ...]:
    """With the time and size, because a deleted file's inode is soon given to another."""
    return status.st_dev, status.st_ino, status.st_mtime_ns, status.st_size


def note_input(status: os.stat_result, absolute_path: str | None = None) -> None:
    _input_identities.add(_identity(status))
    if absolute_path is not None:
        _input_paths.add(absolute_path)


def note_stored_input(address: str) -> None:
    _input_paths.add(address)


def note_output(path: str | os.PathLike[str]) -> None:
    """Whatever was once read at this path is gone, so the new file is no input."""
    _input_paths.difference_update(_absolute_forms(path))


def forget_inputs() -> None:
    _input_identities.clear()
    _input_paths.clear()


def _absolute_forms(path: str | os.PathLike[str]) -> set[str]:
    return {os.path.abspath(path), os.path.realpath(path)}


def _input_error(path: str | os.PathLike[str]) -> OverwriteError:
    return OverwriteError(f"{path} is an input too, and would be lost. Write to another name.")


def _refuse_input(path: str | os.PathLike[str]) -> None:
    if _identity(os.stat(path)) in _input_identities or _absolute_forms(path) & _input_paths:
        raise _input_error(path)


def _refuse_read_only(path: str | os.PathLike[str]) -> None:
    """A rename ignores the old file's permissions, and so does the root user."""
    if not (os.stat(path).st_mode & _ANY_WRITE_PERMISSION and os.access(path, os.W_OK)):
        raise OutputError(f"{path} is read-only. Write to another name, or make it writable.")


def _refuse_missing_folder(path: str | os.PathLike[str]) -> None:
    if "://" in os.fspath(path):
        shown = without_secrets(os.fspath(path))
        raise OutputError(f"Cannot write {shown}: give a path on disk, or an s3:// address.")
    folder = Path(path).parent
    if not folder.is_dir():
        raise OutputError(f"Cannot write {path}: there is no folder {folder}. Make it first.")


def _check_object(address: str, is_model: bool) -> None:
    if is_model:
        raise OutputError(
            f"Cannot save to {address}: a model or an index is kept on disk. Save it to a file, "
            "and upload that."
        )
    if address in _input_paths:
        raise _input_error(address)
    uploads.check_file(address)


def check_file(
    path: str | os.PathLike[str], is_model: Callable[[Path], bool] | None = None
) -> None:
    """Refuse a path that a new file must not replace.

    A saved model passes `is_model`. It replaces only an empty file or another model, which may be
    the one that it was loaded from.
    """
    if s3.is_address(path):
        _check_object(s3.address_of(path), is_model is not None)
        return
    _refuse_missing_folder(path)
    if not os.path.exists(path):
        return
    if not os.path.isfile(path):
        raise OutputError(f"Cannot write {path}: it is not a regular file. Name a file.")
    _refuse_read_only(path)
    if is_model is not None and is_model(Path(path)):
        return
    _refuse_input(path)
    if is_model is not None and os.path.getsize(path):
        raise OverwriteError(
            f"{path} is not a file that termbag saved, and would be lost. Save under another "
            "name, or delete it first."
        )


def check_folder(path: str | os.PathLike[str], is_part: Callable[[Path], bool]) -> None:
    """Refuse a path that a new folder must not replace: any but a folder of earlier parts."""
    _refuse_missing_folder(path)
    if not os.path.exists(path):
        return
    not_ours = OverwriteError(
        f"{path} exists, and is not a folder of parts that termbag wrote. Name another."
    )
    if not os.path.isdir(path):
        raise not_ours
    _refuse_read_only(path)
    for file in sorted(Path(path).iterdir()):
        if not (file.is_file() and is_part(file)):
            raise not_ours
        _refuse_input(file)
        _refuse_read_only(file)
