"""Derived files are reused while intact, and rebuilt when damaged."""

import os
from pathlib import Path

import pytest

from resource_db.files import cache


@pytest.fixture
def cache_directory(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return tmp_path / "cache" / "framelex" / "derived"


def load_cached(name, content, built_names):
    def build_content():
        built_names.append(name)
        return content

    return cache.load_or_compute(name, Path.read_bytes, build_content, Path.write_bytes)


@pytest.mark.parametrize("size", [1000, 6_000_000])
@pytest.mark.parametrize("preserve_mtime", [False, True])
def test_file_zeroed_after_its_header_is_rebuilt(cache_directory, size, preserve_mtime):
    content = b"x" * size
    built_names = []
    path = cache_directory / "data.npy"
    for _ in range(2):
        load_cached("data.npy", content, built_names)
    assert len(built_names) == 1
    status = path.stat()
    path.write_bytes(content[:128] + bytes(size - 128))
    if preserve_mtime:
        os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert load_cached("data.npy", content, built_names) == content
    assert (len(built_names), path.read_bytes()) == (2, content)


def test_only_expired_files_are_deleted(cache_directory, monkeypatch):
    for name in "used", "unused":
        load_cached(name, b"content", [])
    future_time = cache.time.time() + cache.MAX_AGE_SECONDS + 60
    os.utime(cache_directory / f"used{cache.FINGERPRINT_SUFFIX}", (future_time, future_time))
    monkeypatch.setattr(cache.time, "time", lambda: future_time)
    load_cached("new", b"content", [])
    assert (cache_directory / "used").exists()
    assert not list(cache_directory.glob("unused*"))
