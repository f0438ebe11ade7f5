"""Test servers, an HTML page parser, and an HTTP client that runs no scripts."""

import io
import re
import signal
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from functools import partial
from http.cookiejar import CookieJar
from pathlib import Path
from threading import Thread
from urllib.parse import urlencode, urljoin
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener

from lxml import html
from werkzeug.datastructures import FileStorage
from werkzeug.serving import make_server
from werkzeug.test import encode_multipart

from resource_db.web import Site, create_app

PASSWORD = "ten or more characters"


@contextmanager
def run_server(location, *options):
    """Run `framelex serve` on a free loopback port. Yield its process, with `url` and `log`."""
    command = [sys.executable, "-m", "resource_db.cli", "--db", str(location), "serve"]
    with tempfile.NamedTemporaryFile("r+") as log:
        # A shell's background job, and so its children, would ignore Ctrl-C.
        restore_sigint = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
        process = subprocess.Popen(
            [*command, "--port", "0", *options], stderr=log, preexec_fn=restore_sigint
        )
        try:
            log_text = ""
            while not (match := re.search(r"http://(127\.0\.0\.1|\[::1]):\d+/", log_text)):
                try:
                    process.wait(0.05)
                except subprocess.TimeoutExpired:
                    log_text = _read_log(log)
                else:
                    raise RuntimeError(_read_log(log))
            process.url = match[0]
            process.log = lambda: _read_log(log)
            yield process
        finally:
            process.send_signal(signal.SIGINT)
            try:
                process.wait(30)
            finally:
                process.kill()


@contextmanager
def serve_in_thread(db, compiled_templates, port=0, **site_options):
    """Serve the workbench on the loopback address without a subprocess, and yield its URL."""
    app = create_app(db, Site(port=port, **site_options))
    app.jinja_env.bytecode_cache = compiled_templates
    server = make_server("127.0.0.1", port, app, threaded=True)
    thread = Thread(target=server.serve_forever, kwargs={"poll_interval": 0.01})
    thread.start()
    try:
        yield f"http://127.0.0.1:{server.port}/"
    finally:
        server.shutdown()
        thread.join()


def _read_log(log):
    return Path(log.name).read_text("utf-8")


class Page:
    def __init__(self, markup, status=200, url=""):
        self.tree = html.document_fromstring(markup)
        self.status = status
        self.url = url

    def get_texts(self, path):
        return [" ".join(element.text_content().split()) for element in self.tree.xpath(path)]

    def get_class_texts(self, name, descendant_path=""):
        return self.get_texts(
            f"//*[contains(concat(' ', @class, ' '), ' {name} ')]{descendant_path}"
        )

    def get_value(self, name):
        return next(iter(self.tree.xpath(f"//*[@name='{name}']/@value")), None)

    @property
    def text(self):
        return self.get_texts("//body")[0]

    @property
    def messages(self):
        return " ".join(self.get_texts("//*[@id='messages']/p | //*[@role='alert']"))

    @property
    def queue(self):
        return self.get_class_texts("queue", "//li//*[@class='word']")

    @property
    def parts(self):
        return self.tree.xpath("//@data-part")


class HttpSession:
    """One browser's session, over HTTP. A status of 400 or more raises."""

    def __init__(self, url):
        self._url = url
        self._opener = build_opener(ProxyHandler({}), HTTPCookieProcessor(CookieJar()))

    def fetch(self, path, fields=None):
        body = urlencode(fields).encode() if fields else None
        with self._opener.open(urljoin(self._url, path), body, timeout=120) as response:
            return response.read().decode()

    def upload(self, path, fields, text):
        file = FileStorage(io.BytesIO(text.encode()), "list.tsv")
        boundary, body = encode_multipart({**fields, "file": file})
        headers = {"Content-Type": f"multipart/form-data; boundary={boundary}"}
        with self._opener.open(Request(urljoin(self._url, path), body, headers)) as response:
            return response.read().decode()

    def get(self, path):
        return Page(self.fetch(path))

    def sign_in(self, name):
        token = self.get("/sign-in").get_value("csrf_token")
        self.fetch("/sign-in", {"csrf_token": token, "name": name, "password": PASSWORD})
        return self
