"""HTTP downloads that time out, retry and resume."""

import asyncio
import re
import time
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from ..errors import FetchError
from ..messages import Remedy

STALL_TIMEOUT_SECONDS = 60.0
RETRY_DELAYS_SECONDS: tuple[float, ...] = (1, 2, 4, 8, 16)
"""The delays between consecutive attempts that make no progress."""
POLL_INTERVAL_SECONDS = 0.1
_HEADER_BYTES = 64
_PERMANENT_STATUS = re.compile(r"client error \(4(?!08|29)\d\d")


class _ResumingWriter:
    """Appends a response to a partial file, or starts over if the server ignored the range."""

    def __init__(self, stream: BinaryIO) -> None:
        self._stream = stream
        stream.seek(0)
        self._header = stream.read(_HEADER_BYTES)
        self.size = stream.seek(0, 2)
        self.last_write_time = time.monotonic()
        self.error: OSError | None = None

    def write(self, chunk: bytes) -> None:
        try:
            # The client does not expose the status, so a whole response is told by its first bytes.
            if self._header and chunk.startswith(self._header):
                self.size = self._stream.truncate(0)
            self._header = b""
            self.size += self._stream.write(chunk)
        except OSError as error:
            self.error = error  # the client would report it as a failure of the network
            raise
        self.last_write_time = time.monotonic()


def download_file(url: str, path: Path, expected_size: int) -> Iterator[int]:
    """Download `url` to `path`, after any bytes already there. Yields the file's size meanwhile.

    Raises FetchError once the retries are spent, leaving the partial file for the next call.
    """
    path.touch()
    largest_size, failure_count = path.stat().st_size, 0
    while True:
        try:
            yield from _request_remainder(url, path)
            return
        except ConnectionError as error:
            size = path.stat().st_size
            if size >= expected_size:
                return
            if size > largest_size:
                largest_size, failure_count = size, 0
            if failure_count == len(RETRY_DELAYS_SECONDS) or _PERMANENT_STATUS.search(str(error)):
                cause = str(error).partition("\n")[0].rstrip(".")
                raise FetchError(
                    f"Could not download {url.rpartition('/')[2]}: {cause}.",
                    Remedy("Check the connection and run the command again, which resumes."),
                ) from error
        time.sleep(RETRY_DELAYS_SECONDS[failure_count])
        failure_count += 1


def _request_remainder(url: str, path: Path) -> Iterator[int]:
    """Make one request. Raises ConnectionError for any failure but the disk's."""
    from rattler import Client
    from rattler.package_streaming import download_to_writer

    with path.open("a+b") as stream, asyncio.Runner() as runner:
        writer = _ResumingWriter(stream)
        client = Client(headers={"Range": f"bytes={writer.size}-"} if writer.size else None)
        request = runner.get_loop().create_task(download_to_writer(client, url, writer))
        while not request.done():
            runner.run(asyncio.wait([request], timeout=POLL_INTERVAL_SECONDS))
            yield writer.size
            is_stalled = time.monotonic() - writer.last_write_time > STALL_TIMEOUT_SECONDS
            if is_stalled and not request.done():
                raise ConnectionError(f"no data arrived for {STALL_TIMEOUT_SECONDS:g} seconds")
        if error := request.exception():  # rattler's errors share no base class
            raise writer.error or ConnectionError(str(error)) from error
