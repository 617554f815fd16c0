"""moto's S3 server on loopback, behind a front that can refuse requests as a real store does."""

import contextlib
import logging
import os
import threading

import boto3
import fsspec.config
from moto.server import DomainDispatcherApplication, create_backend_app
from werkzeug.serving import make_server
from werkzeug.wrappers import Request, Response

KEY = "AKIADUMMYDUMMYDUMMY0"
SECRET = "dummy/Secret+Value"


def refusal(status, code, **headers):
    """Like S3's, its message quotes the key."""
    body = f"<Error><Code>{code}</Code><Message>Not for {KEY}</Message></Error>"
    return Response(body, status, headers, content_type="application/xml")


class Store:
    def __init__(self):
        self.intercept = lambda request: None  # it may give an answer in moto's place
        self._moto = DomainDispatcherApplication(create_backend_app)
        self._lock = threading.Lock()  # moto's objects are not safe to share between threads
        self.server = make_server("127.0.0.1", 0, self._answer, threaded=True)
        self.endpoint = f"http://127.0.0.1:{self.server.port}"
        self.client = None

    def _answer(self, environ, start_response):
        request = Request(environ)
        if (answer := self.intercept(request)) is not None:
            request.get_data()
            return answer(environ, start_response)
        with self._lock:
            return self._moto(environ, start_response)

    def put(self, address, content):
        bucket, key = address.removeprefix("s3://").split("/", 1)
        self.client.put_object(Bucket=bucket, Key=key, Body=content)
        return address

    def contents(self, address):
        """Every object in a bucket, by key."""
        bucket = address.removeprefix("s3://")
        listed = self.client.list_objects_v2(Bucket=bucket).get("Contents", [])
        keys = [each["Key"] for each in listed]
        return {key: self.client.get_object(Bucket=bucket, Key=key)["Body"].read() for key in keys}


@contextlib.contextmanager
def running(patch):
    """The environment names this server alone, so nothing looks for a real one or for keys."""
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    store = Store()
    for name in list(os.environ):
        if name.upper().startswith(("AWS_", "FSSPEC_")) or name.upper().endswith("_PROXY"):
            patch.delenv(name)
    for name, value in {
        "AWS_ENDPOINT_URL": store.endpoint,
        "AWS_DEFAULT_REGION": "us-east-1",
        "AWS_ACCESS_KEY_ID": KEY,
        "AWS_SECRET_ACCESS_KEY": SECRET,
        "AWS_EC2_METADATA_DISABLED": "true",
        "AWS_CONFIG_FILE": os.devnull,
        "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
        "BOTO_CONFIG": os.devnull,
        "AWS_MAX_ATTEMPTS": "1",
    }.items():
        patch.setenv(name, value)
    patch.delitem(fsspec.config.conf, "s3", raising=False)  # it could name another endpoint
    threading.Thread(target=store.server.serve_forever, daemon=True).start()
    store.client = boto3.Session().client("s3", endpoint_url=store.endpoint)
    try:
        yield store
    finally:
        store.server.shutdown()
