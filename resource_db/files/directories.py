"""Exporting into a directory, replacing only the files that an earlier export wrote."""

import json
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from ..errors import UsageError
from ..messages import Message, Remedy
from ..progress import Reporter
from .streams import write_atomically

MANIFEST_NAME = ".framelex-export.json"


@contextmanager
def write_directory_atomically(
    path: Path, force: bool, reporter: Reporter, is_export: Callable[[Path], bool]
) -> Iterator[Path]:
    """Yield a path at which to create a directory, whose files then move to `path`.

    A manifest lists them for the next export. With `force`, `is_export` must recognize an existing
    directory as the same kind of export. If that has no manifest, no file is deleted, and only
    files with the same names are replaced.
    """
    if not (force and path.is_dir() and any(path.iterdir())):
        with write_atomically(path, force) as staging_path:
            yield staging_path
            _write_manifest(staging_path, _list_files(staging_path))
        return
    if not is_export(path):
        raise UsageError(t"{path} is not an export of this kind.", Remedy("Choose another path."))
    try:
        with tempfile.TemporaryDirectory(prefix=".framelex-", dir=path.resolve().parent) as parent:
            staging_path = Path(parent) / "draft"
            yield staging_path
            foreign_names = _merge_files(staging_path, path)
    except OSError as error:
        raise UsageError(t"Cannot write {path}: {error.strerror or error}.") from error
    if foreign_names:
        summary = f"{len(foreign_names):,}, such as {min(foreign_names)}"
        reporter.note(
            Message(t"Files in {path} that are not part of this export were kept: {summary}.")
        )


def _merge_files(staging_path: Path, target: Path) -> set[str]:
    """Move the files of `staging_path` into `target`. Return the names of the other files there."""
    new_names, existing_names = _list_files(staging_path), _list_files(target)
    exported_names = _read_manifest(target)
    if exported_names is None:
        exported_names = new_names
    foreign_names = existing_names - exported_names
    # The file system may ignore letter case.
    folded_names = {name.casefold() for name in new_names}
    if collisions := {name for name in foreign_names if name.casefold() in folded_names}:
        raise UsageError(
            t"The export would replace {target / min(collisions)}, which no export wrote.",
            Remedy("Move that file, or choose another path."),
        )
    stale_names = (existing_names & exported_names) - new_names
    # If this is interrupted, the manifest still covers every exported file.
    _write_manifest(target, new_names | stale_names)
    for name in stale_names:
        (target / name).unlink()
    for source in sorted(staging_path.rglob("*")):
        destination = target / source.relative_to(staging_path)
        if not source.is_dir():
            source.replace(destination)
        elif not destination.is_dir():
            destination.mkdir(source.stat().st_mode)
    _write_manifest(target, new_names)
    return foreign_names


def _list_files(directory: Path) -> set[str]:
    files = (path for path in directory.rglob("*") if path.is_symlink() or not path.is_dir())
    return {path.relative_to(directory).as_posix() for path in files} - {MANIFEST_NAME}


def _read_manifest(directory: Path) -> set[str] | None:
    try:
        return set(json.loads((directory / MANIFEST_NAME).read_bytes()))
    except FileNotFoundError, ValueError, TypeError:
        return None


def _write_manifest(directory: Path, names: set[str]) -> None:
    with write_atomically(directory / MANIFEST_NAME, force=True) as staging_path:
        staging_path.write_text(json.dumps(sorted(names), indent=0), encoding="utf-8")
        staging_path.chmod(0o644)
