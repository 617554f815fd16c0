"""s3:// input and output, against a server on loopback. Files on disk are the reference."""

import gzip
import io
import json
import lzma
import os
import pickle
import socket
import tarfile
import threading
import traceback
import zipfile
from pathlib import Path

import docx
import fsspec.config
import pandas as pd
import pytest
from distributed import LocalCluster
from support import generated, object_store
from support.object_store import KEY, SECRET, refusal
from werkzeug.wrappers import Response

import termbag
from termbag.errors import DataError, MissingInputError, TermbagError, TermbagWarning
from termbag.reading import objects
from termbag.tasks.report.privacy import private_folders

TEXTS = generated.prose(60)
FRAME = pd.DataFrame({"text": TEXTS})
FOLDER = {
    "good/1.txt": b"fine tea",
    "good/deep/2.txt.gz": gzip.compress(b"fine cake"),
    "good-ish/é #3+%20?.txt": "thé passable".encode(),
    "bad/4.html": b"<p>cold tea</p>",
    "bad/empty.txt": b"",
    "good.csv": b"text\nrow one\nrow two\n",
    ".git/a": b"hidden",
    ".git/b": b"hidden",
    "_SUCCESS": b"",
}


@pytest.fixture(scope="module", autouse=True)
def store():
    with pytest.MonkeyPatch.context() as patch, object_store.running(patch) as running:
        yield running


@pytest.fixture
def bucket(store, folder):
    name = f"bucket-{os.urandom(4).hex()}"
    store.intercept = lambda request: None
    store.client.create_bucket(Bucket=name)
    yield f"s3://{name}"
    assert not list(folder.glob("s3:*"))


@pytest.fixture
def both(store, bucket, write):
    """Puts a file on disk and in the bucket, and gives its address."""

    def put(name, content):
        write(name, content)
        return store.put(f"{bucket}/{name}", content)

    return put


def rows(*inputs):
    documents = termbag.read(*inputs)
    table = termbag.Vectorizer().tokens(documents, keep="all")
    return list(table), str(documents.summary)


def saved_by(write):
    buffer = io.BytesIO()
    write(buffer)
    return buffer.getvalue()


def as_zip(buffer):
    with zipfile.ZipFile(buffer, "w") as archive:
        for number, text in enumerate(TEXTS):
            archive.writestr(f"{number % 2}/{number}.txt", text)


def as_word(buffer):
    document = docx.Document()
    document.add_paragraph(TEXTS[0])
    document.save(buffer)


def as_tar(buffer):
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        member = tarfile.TarInfo("a.txt")
        member.size = 3
        archive.addfile(member, io.BytesIO(b"tea"))


JSON_LINES = "\n".join(json.dumps({"text": text}) for text in TEXTS).encode()
FILES = {
    "a.txt": "\n".join(TEXTS).encode("utf-16"),
    "a.csv": FRAME.to_csv(index=False).encode(),
    "a.jsonl.gz": gzip.compress(JSON_LINES),
    "a.jsonl.xz": lzma.compress(JSON_LINES),
    "a[1].jsonl": JSON_LINES,
    "a.parquet": saved_by(FRAME.to_parquet),
    "a.xlsx": saved_by(lambda buffer: FRAME.to_excel(buffer, index=False)),
    "a.docx": saved_by(as_word),
    "a.eml": b"From: a@example.org\nSubject: Tea\n\nAnd cake\n",
    "a.zip": saved_by(as_zip),
    "a.tar.gz": saved_by(as_tar),
}


@pytest.fixture(params=["whole", "by ranges"])
def either_way(request, monkeypatch):
    if request.param == "by ranges":
        monkeypatch.setattr(objects, "_LARGEST_REQUEST", 2000)


@pytest.mark.parametrize("name", FILES)
def test_an_object_reads_as_its_file(both, bucket, name, either_way):
    found = rows(both(name, FILES[name]))
    assert repr(found).replace(f"{bucket}/", "") == repr(rows(name))


@pytest.mark.parametrize("ending", ["", "/", "/*", "/**"])
def test_a_folder_reads_as_on_disk(store, both, bucket, ending):
    for name, content in FOLDER.items():
        both(f"docs/{name.replace('?', '')}", content)
    store.put(f"{bucket}/docs/good/", b"")
    store.put(f"{bucket}/docs-old/other.txt", b"not in the folder")
    found, summary = rows(f"{bucket}/docs{ending}")
    assert (found, summary.replace(f"{bucket}/", "")) == rows("docs")


@pytest.mark.parametrize(
    ("pattern", "ids"),
    [
        ("*/*.txt", ["bad/empty.txt", "good/1.txt", "good-ish/é #3+%20?.txt"]),
        ("**/*.gz", ["good/deep/2.txt.gz"]),
        ("good/?.txt", ["1.txt"]),
        ("[ab]*/", ["bad/4.html", "bad/empty.txt"]),
    ],
)
def test_patterns(store, bucket, pattern, ids):
    for name, content in FOLDER.items():
        store.put(f"{bucket}/{name}", content)
    assert list(termbag.Vectorizer().fit_transform(termbag.read(f"{bucket}/{pattern}")).ids) == ids


def test_a_pattern_unpacks_archives(store, bucket, command):
    for name in ("1.tgz", "2.tgz"):
        store.put(f"{bucket}/{name}", FILES["a.tar.gz"])
    assert command("matrix", f"{bucket}/*.tgz").column("_id") == ["1.tgz/a.txt", "2.tgz/a.txt"]
    assert "not a valid pattern" in command("matrix", f"{bucket}/**.tgz").err


def test_several_inputs_have_their_addresses_as_ids(both, bucket, command):
    names = [both("a/1.txt", b"tea"), both("b.tar.gz", FILES["a.tar.gz"]), both("c.txt", b"jam")]
    found = command("matrix", f"{bucket}/a", *names[1:], "a/1.txt").column("_id")
    assert found == [names[0], f"{names[1]}/a.txt", names[2], "a/1.txt"]


def test_a_report_does_not_name_the_folders(both, bucket):
    documents = termbag.read(both("a/1.txt", b"tea"), f"{bucket}/b/*/*.txt")
    assert sorted(private_folders(documents)) == [f"{bucket}/a/", f"{bucket}/b/"]


def test_a_listing_of_several_pages(store, bucket, monkeypatch):
    monkeypatch.setenv("MOTO_S3_DEFAULT_MAX_KEYS", "2")
    monkeypatch.setattr(objects, "_GROUP_OBJECTS", 3)
    for number in range(7):
        store.put(f"{bucket}/{number}.txt", f"text {number}")
    assert store.client.list_objects_v2(Bucket=bucket[5:])["IsTruncated"]
    assert list(termbag.read(bucket)) == [f"text {number}" for number in range(7)]


def test_small_objects_are_fetched_together_and_once(store, bucket):
    for number in range(16):
        store.put(f"{bucket}/{number}.html", b"<p>tea</p>")
    all_have_come = threading.Barrier(16, timeout=20)
    asked = []

    def wait_for_all(request):
        if request.path.endswith(".html"):
            asked.append(request.path)
            all_have_come.wait()

    store.intercept = wait_for_all
    assert len(list(termbag.read(bucket))) == len(asked) == 16


@pytest.mark.parametrize(("name", "problem"), [("1.txt", "changed"), ("2.txt", "was added")])
def test_changes_between_readings(store, bucket, name, problem):
    store.put(f"{bucket}/1.txt", b"tea")
    documents = termbag.read(bucket)
    assert list(documents) == ["tea"]
    store.put(f"{bucket}/{name}", b"jam")
    with pytest.raises(DataError, match=f"{name}.* {problem}"):
        list(documents)


def test_damage_and_binary_objects_are_refused(store, bucket):
    with pytest.raises(DataError, match="truncated or damaged"):
        list(termbag.read(store.put(f"{bucket}/a.jsonl.gz", FILES["a.jsonl.gz"][:-9])))
    with pytest.raises(termbag.errors.UnreadableError):
        list(termbag.read(store.put(f"{bucket}/a.bin", b"\1\0\2\0" * 99)))


def test_an_answer_that_breaks_off_is_asked_for_again(store, bucket):
    address = store.put(f"{bucket}/a.txt", b"tea and cake")
    broken = [Response(iter([b"tea"]), 206, {"Content-Length": "12"})]
    store.intercept = lambda request: broken.pop() if broken and request.range else None
    assert list(termbag.read(address)) == ["tea and cake"]
    assert not broken


def test_what_is_missing(bucket, command):
    for address in (f"{bucket}/a.txt", f"{bucket}/a/", f"{bucket}/*.csv"):
        with pytest.raises(MissingInputError, match="No object or folder matches"):
            list(termbag.read(address))
    assert "no such bucket" in command("terms", "s3://absent/a.txt").err
    assert "no such bucket" in command("terms", "-", "-o", "s3://absent/a.csv").err
    assert "names no bucket" in command("terms", "s3://").err


@pytest.mark.parametrize(
    ("code", "problem"),
    [
        ("AccessDenied", "access is denied"),
        ("InvalidAccessKeyId", "credentials are wrong"),
        ("Novel", "failed (Novel)"),
    ],
)
def test_refusals_are_explained_and_not_quoted(store, bucket, code, problem):
    store.intercept = lambda request: refusal(403, code)
    bag = termbag.Vectorizer().fit_transform(["tea"])
    for act in (
        lambda: list(termbag.read(f"{bucket}/a.txt")),
        lambda: bag.write(f"{bucket}/a.npz"),
    ):
        with pytest.raises(TermbagError) as caught:
            act()
        assert problem in str(caught.value)
        assert KEY not in "".join(traceback.format_exception(caught.value))


def test_a_denied_object_in_a_folder_is_skipped_by_name(store, bucket):
    store.put(f"{bucket}/docs/1.txt", b"tea")
    store.put(f"{bucket}/docs/2.txt", b"jam")
    denied = refusal(403, "AccessDenied")
    store.intercept = lambda request: denied if request.path.endswith(("1.txt", "docs")) else None
    with pytest.warns(TermbagWarning, match="1.txt: access is denied"):
        assert list(termbag.read(f"{bucket}/docs")) == ["jam"]


def test_an_unreachable_endpoint(bucket, command, monkeypatch):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv("AWS_ENDPOINT_URL", f"http://127.0.0.1:{deaf.getsockname()[1]}")
        for arguments in ([f"{bucket}/a.txt"], ["-", "-o", f"{bucket}/a.csv"]):
            outcome = command("terms", *arguments)
            assert outcome.status == 1
            assert "endpoint cannot be reached" in outcome.err


def test_profiles_and_public_buckets(store, bucket, write, command, monkeypatch):
    address = f"{bucket}/a.txt"
    store.client.put_object(Bucket=bucket[5:], Key="a.txt", Body=b"tea", ACL="public-read")
    monkeypatch.delenv("AWS_ACCESS_KEY_ID")
    monkeypatch.delenv("AWS_SECRET_ACCESS_KEY")
    assert "no credentials were found" in command("terms", address).err
    with monkeypatch.context() as patch:
        patch.setitem(fsspec.config.conf, "s3", {})
        fsspec.config.set_conf_env(fsspec.config.conf, {"FSSPEC_S3_ANON": "true"})
        assert command("terms", address).column("term") == ["tea"]
    profile = f"[work]\naws_access_key_id = OTHER\naws_secret_access_key = {SECRET}\n"
    monkeypatch.setenv("AWS_SHARED_CREDENTIALS_FILE", write("keys", profile))
    monkeypatch.setenv("AWS_PROFILE", "work")
    signed = []
    store.intercept = lambda request: signed.append("=OTHER/" in request.headers["Authorization"])
    assert command("terms", address).column("term") == ["tea"]
    assert set(signed) == {True}


def test_a_bucket_in_another_region(store, bucket, command):
    address = store.put(f"{bucket}/a.txt", b"tea")
    moved = refusal(301, "PermanentRedirect", **{"x-amz-bucket-region": "eu-west-2"})
    store.intercept = lambda request: (
        None if "/eu-west-2/" in request.headers["Authorization"] else moved
    )
    assert command("terms", address).column("term") == ["tea"]
    assert command("matrix", address, "-o", f"{bucket}/a.npz").status == 0


@pytest.mark.parametrize(
    "address",
    [
        f"s3://{KEY}:{SECRET}@bucket/a.csv",
        f"s3:/{KEY}:{SECRET}@bucket/a.other",
        f"s3://{KEY}@bucket/a.csv",
        f"s3://{KEY}:{SECRET}",
        f"s3://bucket/a.csv?access_key={KEY}&secret_key={SECRET}",
    ],
)
def test_credentials_in_an_address_are_refused_unseen(bucket, write, command, address):
    write("a.txt", "tea")
    for arguments in (
        ["terms", address],
        ["search", "a.txt", address, "tea"],
        ["terms", "a.txt", "--vocabulary", address],
        ["terms", "a.txt", "--plot", address],
        ["matrix", "a.txt", "--model", address],
        ["matrix", "a.txt", "-o", address, "--format", "jsonl"],
        *([name, "a.txt", "-o", address] for name in ("matrix", "fit", "index", "report")),
    ):
        outcome = command(*arguments)
        assert outcome.status
        assert KEY not in outcome.err, arguments
        assert "Secret+" not in outcome.err, arguments


def test_a_pickle_holds_no_credentials(store, bucket):
    documents = termbag.read(store.put(f"{bucket}/a.txt", b"tea"))
    list(documents)
    pickled = pickle.dumps(documents)
    assert list(pickle.loads(pickled)) == ["tea"]
    assert KEY.encode() not in pickled


@pytest.mark.parametrize("suffix", ["csv", "parquet", "mtx", "svmlight"])
def test_a_matrix_is_written_as_on_disk(store, both, bucket, command, suffix):
    address = both("a.csv", FILES["a.csv"])
    assert command("matrix", address, "-o", f"{bucket}/m.{suffix}").status == 0
    assert command("matrix", "a.csv", "-o", f"m.{suffix}").status == 0
    assert store.contents(bucket) == {path.name: path.read_bytes() for path in Path().iterdir()}


def test_other_outputs_work_or_are_refused(store, both, bucket, command):
    address = both("a.csv", FILES["a.csv"])
    outcome = command("terms", address, "-o", f"{bucket}/t.xlsx", "--plot", f"{bucket}/t.svg")
    assert outcome.status == 0
    assert command("report", address, "-o", f"{bucket}/r.html").status == 0
    termbag.Vectorizer().fit_transform(["tea"]).write(Path(bucket) / "m.npz")
    for name in ("fit", "index"):
        assert "kept on disk" in command(name, address, "-o", f"{bucket}/saved").err
    assert "Download it" in command("matrix", address, "--model", f"{bucket}/saved").err
    assert "path on disk" in command("matrix", address, "-o", "gs://bucket/m.npz").err
    assert list(store.contents(bucket)) == ["a.csv", "m.npz", "r.html", "t.svg", "t.xlsx"]


def test_an_empty_result_is_an_empty_object(store, bucket, command):
    assert command("kwic", "-", "jam", "-o", f"{bucket}/a.jsonl", stdin=b"tea").status == 0
    assert store.contents(bucket) == {"a.jsonl": b""}


def test_an_input_is_not_replaced(store, both, bucket, command):
    address = both("a.csv", FILES["a.csv"])
    for given in (address, bucket):
        assert "is an input too" in command("matrix", given, "-o", address).err
    assert store.contents(bucket) == {"a.csv": FILES["a.csv"]}


@pytest.mark.parametrize("failing", ["m.mtx", "m.mtx.json"])
def test_a_failed_upload_changes_neither_file(store, bucket, command, failing):
    arguments = ["matrix", "-", "-o", f"{bucket}/m.mtx"]
    assert command(*arguments, stdin=b"tea").status == 0
    before = store.contents(bucket)
    store.intercept = lambda request: (
        refusal(500, "InternalError")
        if request.method == "PUT" and request.path.endswith(failing)
        else None
    )
    assert "Cannot write" in command(*arguments, stdin=b"jam and cake").err
    assert store.contents(bucket) == before
    assert "Uploads" not in store.client.list_multipart_uploads(Bucket=bucket[5:])


@pytest.fixture(scope="module")
def scheduler(store):
    """Its worker is another process, which inherits the store's variables."""
    options = {"dashboard_address": None, "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"}}
    with LocalCluster(n_workers=1, threads_per_worker=1, host="127.0.0.1", **options) as cluster:
        yield cluster.scheduler_address


@pytest.fixture
def on_cluster(both, command, scheduler):
    for number, text in enumerate(TEXTS[:6]):
        both(f"docs/{number}.txt", text.encode())
    return lambda given, output: command("matrix", given, "--scheduler", scheduler, "-o", output)


def test_dask_reads_and_writes(store, bucket, command, on_cluster):
    assert on_cluster(f"{bucket}/docs", f"{bucket}/out/").status == 0
    assert command("matrix", "docs", "-o", "m.parquet").status == 0
    written = {key: data for key, data in store.contents(bucket).items() if key.startswith("out/")}
    assert written.pop("out/_SUCCESS") == b""
    parts = [pd.read_parquet(io.BytesIO(data)) for data in written.values()]
    assert pd.concat(parts).values.tolist() == pd.read_parquet("m.parquet").values.tolist()
    assert "is not empty" in on_cluster(f"{bucket}/docs", f"{bucket}/docs").err


@pytest.mark.parametrize("failing", ["/out/part-000001.parquet", "/_SUCCESS"])
def test_dask_leaves_nothing_after_a_failure(store, bucket, on_cluster, failing):
    before = store.contents(bucket)
    store.intercept = lambda request: (
        refusal(403, "AccessDenied")
        if request.method == "PUT" and request.path.endswith(failing)
        else None
    )
    assert "access is denied" in on_cluster(f"{bucket}/docs", f"{bucket}/out").err
    assert store.contents(bucket) == before
