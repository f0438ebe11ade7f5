"""Downloads from a server on loopback that fails as real ones do."""

import hashlib
import random
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread

import pytest

from resource_db import FetchError
from resource_db.files import conda_packages as conda
from resource_db.files import downloads

CONTENT = random.Random(0).randbytes(3 * conda.MEGABYTE)
PARTIAL_SIZE = 100_000


class FaultyHandler(BaseHTTPRequestHandler):
    def do_GET(self):
        fault = self.server.faults.pop(0) if self.server.faults else None
        start = int(self.headers.get("Range", "bytes=0-")[6:-1])
        self.server.range_starts.append(start)
        if isinstance(fault, int):
            self.send_error(fault)
            return
        if fault == "silence":
            self.server.stopped.wait()
            return
        start = 0 if fault == "ignore range" else start
        self.send_response(206 if start else 200)
        self.send_header("Content-Length", str(len(CONTENT) - start))
        self.end_headers()
        stop = start + PARTIAL_SIZE if fault in ("disconnect", "stall") else None
        with suppress(ConnectionError):
            self.wfile.write(CONTENT[start:stop])
        if fault == "stall":
            self.server.stopped.wait()

    def log_message(self, *_):
        pass


@pytest.fixture
def channel(monkeypatch):
    monkeypatch.setattr(downloads, "RETRY_DELAYS_SECONDS", (0, 0))
    with ThreadingHTTPServer(("127.0.0.1", 0), FaultyHandler) as server:
        server.faults, server.range_starts, server.stopped = [], [], Event()
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.stopped.set()
        server.shutdown()


def download_package(channel, archive):
    package = conda.CondaPackage(
        name="tiny",
        subdir="noarch",
        file_name="tiny-1-0.tar.bz2",
        sha256=hashlib.sha256(CONTENT).hexdigest(),
        size=len(CONTENT),
        channel=f"http://127.0.0.1:{channel.server_port}/channel",
    )
    return list(conda.download_package(package, archive))


@pytest.mark.parametrize(
    ("faults", "expected_starts"),
    [
        ([503, 429], [0, 0, 0]),
        (["disconnect"] * 4, [PARTIAL_SIZE * index for index in range(5)]),
        (["silence", "stall"], [0, 0, PARTIAL_SIZE]),
        (["disconnect", "ignore range"], [0, PARTIAL_SIZE]),
    ],
)
def test_download_retries_and_resumes(channel, tmp_path, monkeypatch, faults, expected_starts):
    if "stall" in faults:
        monkeypatch.setattr(downloads, "STALL_TIMEOUT_SECONDS", 2)
    channel.faults += faults
    assert download_package(channel, tmp_path / "archive") == [0, 1, 2]
    assert (tmp_path / "archive").read_bytes() == CONTENT
    assert channel.range_starts == expected_starts


def test_next_call_resumes_after_retries_are_spent(channel, tmp_path):
    channel.faults += ["disconnect", 503, 503]
    with pytest.raises(FetchError, match="503"):
        download_package(channel, tmp_path / "archive")
    download_package(channel, tmp_path / "archive")
    assert channel.range_starts == [0] + [PARTIAL_SIZE] * 3


def test_missing_file_is_not_retried(channel, tmp_path):
    channel.faults.append(404)
    with pytest.raises(FetchError, match="404"):
        download_package(channel, tmp_path / "archive")
    assert channel.range_starts == [0]


def test_corrupt_complete_archive_is_replaced(channel, tmp_path):
    (tmp_path / "archive").write_bytes(bytes(len(CONTENT)))
    download_package(channel, tmp_path / "archive")
    assert (tmp_path / "archive").read_bytes() == CONTENT
