"""Output to object storage. It has no rename, but an upload is unseen until it is completed."""

import contextlib
import functools
import os
import shutil
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path, PurePosixPath
from typing import Any

from termbag.base import s3
from termbag.errors import OutputError, OverwriteError

_PART_BYTES = 1 << 26  # an object has at most 10,000 parts

_ways_to_undo: set[Callable[[], None]] = set()


def _writing(address: str) -> contextlib.AbstractContextManager[None]:
    return s3.explaining(lambda reason: OutputError(f"Cannot write {address}: {reason}."))


@contextlib.contextmanager
def _undoing_on_failure(undo: Callable[[], None]) -> Iterator[None]:
    _ways_to_undo.add(undo)
    try:
        yield
    except BaseException:
        with contextlib.suppress(Exception):  # the first failure is the one to report
            undo()
        raise
    finally:
        _ways_to_undo.discard(undo)


def discard_unfinished() -> None:
    for undo in list(_ways_to_undo):
        with contextlib.suppress(Exception):
            undo()


def check_file(address: str) -> None:
    """Find a missing bucket or a dead endpoint before the work. One may write and not list."""
    bucket, key = s3.bucket_and_key(address)
    if not key or key.endswith("/"):
        raise OutputError(f"Cannot write {address}: it is a folder. Name a file.")
    with _writing(address), contextlib.suppress(PermissionError):
        s3.file_system().call_s3("list_objects_v2", Bucket=bucket, Prefix=key, MaxKeys=1)


def upload(drafts: Sequence[Path], addresses: Sequence[str]) -> None:
    """Send every file, and only then complete the uploads, the first file's last."""
    with _writing(addresses[0]), contextlib.ExitStack() as stack:
        sent = []
        for draft, address in zip(drafts, addresses, strict=True):
            remote = s3.file_system().open(address, "wb", _PART_BYTES, autocommit=False)
            stack.enter_context(_undoing_on_failure(functools.partial(_abort, remote)))
            with draft.open("rb") as local:
                shutil.copyfileobj(local, remote)
            remote.close()
            sent.append(remote)
        for remote in reversed(sent):
            remote.commit()


def _abort(remote: Any) -> None:
    remote.closed = True  # or s3fs would go on sending when the object is collected
    remote.discard()


def _for_each(work: Callable[[str], None], addresses: list[str]) -> None:
    """Even after a failure it waits for the requests under way, so that they can be undone."""
    with ThreadPoolExecutor(s3.REQUESTS_AT_ONCE) as pool:
        list(pool.map(work, addresses))


def _delete(address: str) -> None:
    s3.request("delete_object", address)


def _refuse_used_folder(folder: str) -> None:
    """Many objects cannot be replaced in one step, so none is."""
    with _writing(folder):
        for each in s3.objects_from(f"{folder}/"):
            if not each.address.removeprefix(folder).startswith("/."):
                raise OverwriteError(
                    f"{folder} is not empty, and a folder in object storage is never replaced. "
                    "Name another, or delete it first."
                )


@contextlib.contextmanager
def new_folder(address: str) -> Iterator[PurePosixPath]:
    """Yield a hidden folder inside it. On success its files move up, and `_SUCCESS` is added."""
    folder = s3.address_of(PurePosixPath(address))  # spelled as the paths of its files will be
    draft = f"{folder}/.{os.urandom(6).hex()}.draft"
    published: list[str] = []

    def drafted() -> list[str]:
        return [part.address for part in s3.objects_from(f"{draft}/")]

    def publish(part: str) -> None:
        target = folder + part.removeprefix(draft)
        published.append(target)
        s3.file_system().cp_file(part, target)

    _refuse_used_folder(folder)
    with _undoing_on_failure(lambda: _for_each(_delete, published + drafted())):
        yield PurePosixPath(draft)
        _refuse_used_folder(folder)
        with _writing(folder):
            _for_each(publish, drafted())
            s3.request("put_object", f"{folder}/_SUCCESS", Body=b"")
    with contextlib.suppress(Exception):  # the output is whole, and what is left is hidden
        _for_each(_delete, drafted())
