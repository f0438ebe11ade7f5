"""A private PostgreSQL server on a Unix socket."""

import os
import shutil
import subprocess
import tempfile
from itertools import count
from pathlib import Path

import psycopg


def find_bin_directory():
    """Return the directory of the server's executables, or None."""
    debian_paths = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    initdb = shutil.which("initdb") or (debian_paths and debian_paths[-1])
    return Path(initdb).resolve().parent if initdb else None


class Server:
    def __init__(self, durable=False):
        self.folder = Path(tempfile.mkdtemp(prefix="framelex-pg-"))
        self._user = "nobody" if os.geteuid() == 0 else None  # the server refuses to run as root
        self._database_numbers = count()
        self._options = f"-k {self.folder} -c listen_addresses= -c fsync={durable}"
        if self._user:
            shutil.chown(self.folder, self._user)
        self._run_program("initdb", "--no-sync", "-U", "framelex", "-E", "UTF8", "--locale=C.UTF-8")
        self.start()

    def _run_program(self, program, *arguments):
        command = [find_bin_directory() / program, "-D", self.folder / "data", *arguments]
        subprocess.run(command, user=self._user, cwd=self.folder, check=True, capture_output=True)

    def start(self):
        self._run_program("pg_ctl", "-l", self.folder / "log", "-o", self._options, "-w", "start")

    def stop(self):
        self._run_program("pg_ctl", "-m", "immediate", "-w", "stop")

    def url(self, name):
        return f"postgresql://framelex@/{name}?host={self.folder}"

    def create_database(self):
        name = f"test{next(self._database_numbers)}"
        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self.url(name)

    def close(self):
        self.stop()
        shutil.rmtree(self.folder)
