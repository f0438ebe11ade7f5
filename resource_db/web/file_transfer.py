"""Uploads and downloads, each in a temporary directory that lasts for one request."""

import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from flask import Response, abort, current_app, g, request, send_file

from ..errors import FramelexError, UsageError
from ..messages import Message
from .messages import render_message

MAX_CONCURRENT_JOBS = 2


@contextmanager
def acquire_job_slot() -> Iterator[None]:
    """Hold a slot for a long job, or abort with 429, so that threads stay free for pages."""
    semaphore = current_app.config["JOB_SEMAPHORE"]
    if not semaphore.acquire(blocking=False):
        abort(429, "Other files are being prepared. Try again in a minute.")
    try:
        yield
    finally:
        semaphore.release()


@contextmanager
def receive_upload() -> Iterator[Path]:
    """Save the form's file and yield its path. Messages show the client's file name instead."""
    upload = request.files.get("file")
    if upload is None or not upload.filename:
        raise UsageError("Choose a file first.")
    suffix = PurePosixPath(upload.filename).suffix
    with TemporaryDirectory(prefix="framelex-") as directory:
        path = Path(directory, "upload" + (suffix if re.fullmatch(r"\.\w{1,8}", suffix) else ""))
        upload.save(path)
        with _hide_temporary_path(path, upload.filename):
            yield path


def send_download(name: str, write: Callable[[Path], object]) -> Response:
    """Call `write` with a temporary path, send that file as `name`, and then delete it."""
    with ExitStack() as stack:
        path = Path(stack.enter_context(TemporaryDirectory(prefix="framelex-")), name)
        with _hide_temporary_path(path, name):
            write(path)
        response = send_file(path, as_attachment=True, conditional=False)
        response.direct_passthrough = False  # otherwise the response is never closed
        response.call_on_close(stack.pop_all().close)
    return response


@contextmanager
def _hide_temporary_path(path: Path, name: str) -> Iterator[None]:
    """Show `name` in place of `path` in the block's notes and errors."""
    g.setdefault("file_names", {})[path] = name
    try:
        yield
    except FramelexError as error:
        error.message = Message(render_message(error.message, g.file_names))
        error.args = (error.message,)
        raise
