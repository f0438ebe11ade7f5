"""Damaged and oversized input raises only the project's errors, and quickly."""

import gzip
import resource
import zipfile
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import resource_db
from tests.conftest import CommandRunner
from tests.db.contents import read_all_rows
from tests.samples.framenet import write_release
from tests.samples.thesaurus import write_thesaurus

CORRUPTIONS = [
    b"",
    b'"',
    b"-",
    b"0",
    b"9" * 20,
    b"\xff",
    b"\0",
    b"\n",
    b"<",
    b"(",
    b")",
    b"nan",
    b"&#0;",
]


@pytest.mark.parametrize("kind", ["framenet", "thesaurus"])
@settings(max_examples=60)
@given(data=st.data())
def test_corrupt_file_is_imported_or_raises_input_error(tmp_path_factory, empty_path, kind, data):
    write = write_release if kind == "framenet" else write_thesaurus
    root = write(tmp_path_factory.mktemp("damaged") / "source")
    path = data.draw(st.sampled_from(sorted(root.rglob("*.*"))))
    content = path.read_bytes()
    # Inside quotation marks, damage gets past the XML parser to the project's own code.
    value_offsets = [
        offset + 2 for offset in range(len(content)) if content[offset : offset + 2] == b'="'
    ]
    offset = data.draw(st.sampled_from(value_offsets or range(len(content))))
    deleted_count = data.draw(st.integers(0, 3))
    path.write_bytes(
        content[:offset]
        + data.draw(st.sampled_from(CORRUPTIONS))
        + content[offset + deleted_count :]
    )
    with resource_db.open(empty_path) as db:
        with suppress(resource_db.InputError):
            db.remove(getattr(db, f"import_{kind}")(root).resource.name)
        assert db.info() == []


@pytest.fixture(scope="module")
def empty_path(tmp_path_factory):
    path = tmp_path_factory.mktemp("blank") / "blank.db"
    resource_db.open(path, create=True).close()
    return path


def write_entity_expansion(root):
    levels = "".join(f'<!ENTITY e{level + 1} "{f"&e{level};" * 10}">' for level in range(12))
    return write_frame(
        root, f'<!DOCTYPE frame [<!ENTITY e0 "x">{levels}]><frame name="&e12;" ID="1"/>'
    )


def write_deep_nesting(root):
    return write_frame(
        root, '<frame name="A" ID="1">' + "<a>" * 10**6 + "</a>" * 10**6 + "</frame>"
    )


def write_oversized_file(root):
    write_frame(root, "")
    with (root / "frame" / "A.xml").open("wb") as stream:
        stream.truncate(2**32)
    return "framenet", root


def write_zip_bomb(root):
    with (
        zipfile.ZipFile(root / "bomb.zip", "w", zipfile.ZIP_DEFLATED) as archive,
        archive.open("frame/A.xml", "w") as member,
    ):
        member.write(bytes(2**27))
    return "framenet", root / "bomb.zip"


def write_long_line(root):
    (root / "triples.csv.gz").write_bytes(gzip.compress(b"x" * 12_000_000))
    return "triples", root / "triples.csv.gz"


def write_frame(root, text):
    (root / "frame").mkdir()
    (root / "frame" / "A.xml").write_text(text, "utf-8")
    return "framenet", root


def limit_resources():
    resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))
    resource.setrlimit(resource.RLIMIT_CPU, (20, 20))


@pytest.mark.parametrize(
    ("write", "cause"),
    [
        (write_entity_expansion, "entit"),
        (write_deep_nesting, "depth"),
        (write_oversized_file, "larger than"),
        (write_zip_bomb, "past the limit"),
        (write_long_line, "longer than"),
    ],
)
def test_oversized_input_is_rejected_within_resource_limits(
    empty_path, tmp_path, monkeypatch, write, cause
):
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")
    before = read_all_rows(empty_path)
    result = CommandRunner(empty_path).run("import", *write(tmp_path), preexec_fn=limit_resources)
    assert result.returncode == 1
    assert cause in result.stderr
    assert "Traceback" not in result.stderr
    assert read_all_rows(empty_path) == before
