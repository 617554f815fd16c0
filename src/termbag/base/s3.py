"""Objects in S3 or a compatible store. s3fs finds the endpoint, the region and the credentials.

An address is `s3://bucket/key`. One that has passed `address_of` holds no secret.
"""

import contextlib
import functools
import os
import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from termbag.base.wording import S3_SCHEME, without_secrets
from termbag.errors import SettingError, TermbagError, import_extra

REQUESTS_AT_ONCE = 32
DENIED = "access is denied. Check your credentials, and what they are allowed"
NO_BUCKET = "there is no such bucket. Check its name, and AWS_ENDPOINT_URL"
NO_OBJECT = "there is no such object. Check the address"
CHANGED = "it changed after reading began. When it has stopped changing, read it again"
_NO_CREDENTIALS = (
    "no credentials were found. Set AWS_PROFILE, or AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY. "
    "For a public bucket, set FSSPEC_S3_ANON=true"
)
_BAD_CREDENTIALS = "the credentials are wrong or have expired. Check them, or log in again"
_UNREACHABLE = "the endpoint cannot be reached. Check AWS_ENDPOINT_URL and the network"

# By S3's error code, or by the class of the client's error. A HEAD request gives only a status.
_REASONS = {
    "403": DENIED,
    "AccessDenied": DENIED,
    "404": NO_OBJECT,
    "NoSuchKey": NO_OBJECT,
    "NoSuchBucket": NO_BUCKET,
    "PreconditionFailed": CHANGED,
    "InvalidObjectState": "it is in cold storage. Restore it first",
    "InvalidAccessKeyId": _BAD_CREDENTIALS,
    "SignatureDoesNotMatch": _BAD_CREDENTIALS,
    "ExpiredToken": _BAD_CREDENTIALS,
    "TokenRetrievalError": _BAD_CREDENTIALS,
    "UnauthorizedSSOTokenError": _BAD_CREDENTIALS,
    "NoCredentialsError": _NO_CREDENTIALS,
    "PartialCredentialsError": _NO_CREDENTIALS,
    "ProfileNotFound": "there is no such profile. Check AWS_PROFILE",
    "ParamValidationError": "that is not a valid bucket and key. Check the address",
    "SSLError": "the endpoint's certificate is not trusted. Check AWS_CA_BUNDLE",
    "ConnectionError": _UNREACHABLE,
    "HTTPClientError": _UNREACHABLE,
    "ClientPayloadError": "the answer broke off. Try again",
    "TimeoutError": _UNREACHABLE,
}
_BODY_RETRIES = 2


class StoredObject(NamedTuple):
    """One version of an object. It holds no client, so a Dask worker uses its own credentials."""

    address: str
    size: int
    etag: str

    def between(self, start: int, stop: int) -> bytes:
        """Some of its bytes. The store refuses if it has been replaced since it was listed."""
        stop = min(stop, self.size)
        if start >= stop:
            return b""
        store = file_system()
        from aiohttp import ClientPayloadError
        from fsspec.asyn import sync

        def fetch() -> bytes:
            span = f"bytes={start}-{stop - 1}"
            body = request("get_object", self.address, Range=span, IfMatch=self.etag)["Body"]
            content: bytes = sync(store.loop, body.read)
            return content

        for _ in range(_BODY_RETRIES):  # the client retries a request, but not a broken answer
            with contextlib.suppress(ClientPayloadError):
                return fetch()
        return fetch()


def is_address(path: str | os.PathLike[str]) -> bool:
    return bool(S3_SCHEME.match(os.fspath(path)))


def address_of(path: str | os.PathLike[str]) -> str:
    """The address in its usual spelling, if it names a bucket and holds no secret."""
    address = S3_SCHEME.sub("s3://", os.fspath(path))
    if without_secrets(address) != address:
        raise SettingError(
            f"{without_secrets(address)} was given with credentials or options in its address. "
            "Drop them, and set AWS_PROFILE, or AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY."
        )
    if not re.fullmatch(r"[\w.-]+", bucket_and_key(address)[0]):
        raise SettingError(f"{address} names no bucket. Write it as s3://BUCKET/KEY.")
    return address


def bucket_and_key(address: str) -> tuple[str, str]:
    bucket, _, key = address.removeprefix("s3://").partition("/")
    return bucket, key


def folder_of(address: str) -> str:
    """The last folder that is named in full, before any wildcard."""
    start = fixed_start(address)
    return start[: start.rindex("/") + 1]


def fixed_start(address: str) -> str:
    """All that comes before the first wildcard."""
    return re.split(r"[*?\[]", address)[0]


def file_system() -> Any:
    """This process's client, which is made again if the AWS variables change."""
    variables = frozenset(each for each in os.environ.items() if each[0].startswith("AWS_"))
    return _connected(os.getpid(), variables)


@functools.lru_cache(maxsize=1)
def _connected(_process: int, _variables: object) -> Any:
    s3fs = import_extra("s3fs", "s3", "An s3:// address")
    store = s3fs.S3FileSystem(
        skip_instance_cache=True,
        use_listings_cache=False,
        config_kwargs={"max_pool_connections": REQUESTS_AT_ONCE, "retries": {"mode": "standard"}},
    )
    store.retries = 2  # these multiply botocore's own, so a silent server would cost minutes
    store.connect()
    return store


def request(operation: str, address: str, **parameters: Any) -> Any:
    bucket, key = bucket_and_key(address)
    return file_system().call_s3(operation, Bucket=bucket, Key=key, **parameters)


def object_at(address: str) -> StoredObject | None:
    if not bucket_and_key(address)[1] or address.endswith("/"):
        return None
    try:
        found = request("head_object", address)
    except FileNotFoundError:
        return None
    return StoredObject(address, found["ContentLength"], found["ETag"])


def objects_from(start: str) -> Iterator[StoredObject]:
    """Every object whose address starts so, but for the markers that stand for folders."""
    bucket, prefix = bucket_and_key(start)
    position: dict[str, str] = {}
    while True:
        page = file_system().call_s3("list_objects_v2", Bucket=bucket, Prefix=prefix, **position)
        for each in page.get("Contents", []):
            if not each["Key"].endswith(("/", "_$folder$")):
                yield StoredObject(f"s3://{bucket}/{each['Key']}", each["Size"], each["ETag"])
        if not page.get("IsTruncated"):
            return
        position = {"ContinuationToken": page["NextContinuationToken"]}


def _reason(error: BaseException) -> str:
    """Never the server's or the client's own words, which may quote a key or the endpoint."""
    answer = getattr(error.__cause__, "response", None)
    if isinstance(answer, dict):
        names = [str(answer.get("Error", {}).get("Code"))]
    else:
        names = [kind.__name__ for kind in type(error).__mro__]
    unknown = f"the request failed ({names[0]:.60}). Check AWS_ENDPOINT_URL, or try again"
    return next((_REASONS[name] for name in names if name in _REASONS), unknown)


@contextlib.contextmanager
def explaining(error_for: Callable[[str], TermbagError]) -> Iterator[None]:
    """Turn a failed request into the error that `error_for` makes of its reason."""
    try:
        yield
    except (TermbagError, MemoryError):
        raise
    except Exception as error:
        reason = _reason(error)
        if reason in (_NO_CREDENTIALS, _BAD_CREDENTIALS):
            _connected.cache_clear()  # so that a notebook sees the next login
        raise error_for(reason) from None
