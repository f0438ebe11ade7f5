"""An nginx on the loopback address that terminates TLS with the manual's configuration."""

import re
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

from tests.conftest import skip_or_fail

MANUAL = Path(__file__).parents[2] / "docs" / "workbench.md"
STARTUP_TIMEOUT_SECONDS = 30
CONFIGURATION = """
daemon off;
master_process off;
pid nginx.pid;
events {{}}
http {{
    access_log off;
    client_body_temp_path body;
    proxy_temp_path proxy;
    fastcgi_temp_path fastcgi;
    scgi_temp_path scgi;
    uwsgi_temp_path uwsgi;
    server {{
        listen 127.0.0.1:{port} ssl;
        ssl_certificate certificate.pem;
        ssl_certificate_key key.pem;
        {location_block}
    }}
}}
"""
CERTIFICATE_COMMAND = (
    "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=127.0.0.1"
    " -addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out certificate.pem"
)


def find_free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def run_nginx(directory, *, port, upstream_url):
    """Proxy https://127.0.0.1:`port` to `upstream_url`, and yield the certificate's path."""
    executable = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
    if not executable or not shutil.which("openssl"):
        skip_or_fail("nginx and openssl")
    subprocess.run(CERTIFICATE_COMMAND.split(), cwd=directory, check=True, capture_output=True)
    location_block = re.search(r"```nginx\n(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL)[1]
    location_block = location_block.replace("http://127.0.0.1:8765", upstream_url.rstrip("/"))
    configuration_path = directory / "nginx.conf"
    configuration_path.write_text(CONFIGURATION.format(port=port, location_block=location_block))
    command = [executable, "-p", directory, "-c", configuration_path, "-e", "stderr"]
    with subprocess.Popen(command) as process:
        try:
            # nginx writes its PID file once it is listening.
            _wait_for_file(directory / "nginx.pid", process)
            yield directory / "certificate.pem"
        finally:
            process.terminate()


def _wait_for_file(path, process):
    deadline = time.monotonic() + STARTUP_TIMEOUT_SECONDS
    while not path.exists():
        assert process.poll() is None, f"nginx exited with status {process.returncode}"
        assert time.monotonic() < deadline, "nginx did not start"
        time.sleep(0.02)
