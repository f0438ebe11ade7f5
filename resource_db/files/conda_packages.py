"""Downloading a pinned conda-forge package and unpacking part of it. No conda is needed."""

import tarfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from hashlib import file_digest
from pathlib import Path

from ..errors import FetchError
from ..messages import Remedy
from .downloads import download_file

MEGABYTE = 2**20


@dataclass(frozen=True)
class CondaPackage:
    """A package file in a conda channel. `size` is in bytes."""

    name: str
    subdir: str
    file_name: str
    sha256: str
    size: int
    channel: str = "conda-forge"


def has_valid_checksum(package: CondaPackage, archive: Path) -> bool:
    """Return whether the file `archive` exists and has the SHA-256 of `package`."""
    if not archive.is_file():
        return False
    with archive.open("rb") as stream:
        return file_digest(stream, "sha256").hexdigest() == package.sha256


def download_package(package: CondaPackage, archive: Path) -> Iterator[int]:
    """Save `package` as `archive`, resuming a partial one. Yields once per megabyte saved."""
    from rattler import Channel

    url = f"{Channel(package.channel).base_url.rstrip('/')}/{package.subdir}/{package.file_name}"
    if archive.exists() and archive.stat().st_size >= package.size:
        archive.unlink()
    megabyte_count = 0
    for size in download_file(url, archive, package.size):
        yield from range(megabyte_count, size // MEGABYTE)
        megabyte_count = max(megabyte_count, size // MEGABYTE)
    if not has_valid_checksum(package, archive):
        archive.unlink()
        raise FetchError(
            f"The download of {package.file_name} has the wrong checksum, and was deleted.",
            Remedy("Run the command again."),
        )


def unpack_package(
    archive: Path, output_directory: Path, includes_member: Callable[[str], bool]
) -> Iterator[int]:
    """Extract `archive` into `output_directory`, yielding once per megabyte read.

    Of a .tar.bz2 archive, only regular files whose names satisfy `includes_member` are extracted.
    """
    if archive.suffix == ".conda":
        from rattler.package_streaming import extract

        extract(archive, output_directory)
        return
    with archive.open("rb") as stream, tarfile.open(fileobj=stream, mode="r:bz2") as tar:
        megabyte_count = 0
        for member in tar:
            # NLTK rejects links, and the group write permission that the filter clears.
            if member.isfile() and includes_member(member.name):
                try:
                    tar.extract(member, output_directory, filter="data")
                except tarfile.FilterError as error:
                    raise FetchError(
                        f"{archive.name} would write outside its directory: {member.name}"
                    ) from error
            previous_count, megabyte_count = megabyte_count, stream.tell() // MEGABYTE
            yield from range(previous_count, megabyte_count)
