import hashlib
import io
import tarfile
from dataclasses import replace
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

import resource_db
from resource_db import FetchError, NotFoundError, datasets
from resource_db.files.conda_packages import CondaPackage


@pytest.fixture
def publish_package(tmp_path, monkeypatch):
    """Serve a package of the given files from a channel on loopback, as the data set `tiny`."""
    monkeypatch.setattr(datasets, "get_cache_directory", lambda: tmp_path / "cache")
    archive = tmp_path / "channel" / "noarch" / "tiny-1-0.tar.bz2"
    archive.parent.mkdir(parents=True)
    server = ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)
    )
    Thread(target=server.serve_forever, args=[0.01], daemon=True).start()

    def publish_package(names, **changes):
        with tarfile.open(archive, "w:bz2") as tar:
            for name in names:
                member = tarfile.TarInfo(name)
                member.size = 4
                tar.addfile(member, io.BytesIO(b"data"))
        digest = hashlib.sha256(archive.read_bytes()).hexdigest()
        size = archive.stat().st_size
        channel = f"http://127.0.0.1:{server.server_port}/channel"
        package = replace(
            CondaPackage("tiny", "noarch", archive.name, digest, size, channel), **changes
        )
        dataset = datasets.DatasetPackage(package, "lib", ("kept/",))
        monkeypatch.setitem(datasets.DATA_SETS, "tiny", (dataset, "kept"))
        return archive

    yield publish_package
    server.shutdown()
    server.server_close()


def test_fetch_extracts_listed_parts_and_caches_them(publish_package):
    archive = publish_package(["lib/kept/a.txt", "lib/unused/b.txt"])
    directory = resource_db.fetch("tiny")
    assert [path.name for path in directory.parent.rglob("*")] == ["kept", "a.txt"]
    archive.unlink()
    assert resource_db.fetch("tiny") == directory


def test_corrupt_cache_is_downloaded_again(publish_package):
    publish_package(["lib/kept/a.txt"])
    (resource_db.fetch("tiny") / "a.txt").write_text("")
    assert (resource_db.fetch("tiny") / "a.txt").read_text() == "data"


@pytest.mark.parametrize(
    ("name", "changes", "cause"),
    [
        ("lib/kept/a.txt", {"sha256": "0" * 64}, "wrong checksum"),
        ("lib/kept/a.txt", {"file_name": "absent-1-0.tar.bz2"}, "Could not download"),
        ("lib/kept/../../../../escaped", {}, "outside its directory"),
    ],
)
def test_failed_download_installs_nothing(publish_package, tmp_path, name, changes, cause):
    publish_package([name], **changes)
    with pytest.raises(FetchError, match=cause):
        resource_db.fetch("tiny")
    assert not (tmp_path / "cache" / "tiny").exists()
    assert not (tmp_path / "escaped").exists()


def test_unknown_name_gets_suggestions():
    with pytest.raises(NotFoundError, match="Did you mean wordnet"):
        resource_db.fetch("wordnt")
