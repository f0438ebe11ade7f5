"""Finding PropBank's proposition files, and the tree file that each proposition names."""

from collections import defaultdict
from pathlib import Path, PurePosixPath

from ...errors import InputError

COMBINED_FILE_NAME = "prop.txt"
TREE_SUFFIXES = (".mrg", ".parse")


def list_proposition_files(directory: Path) -> list[Path]:
    """Return PropBank 1's `prop.txt` in `directory`, or else every `.prop` file (OntoNotes)."""
    combined_files = sorted(directory.glob(COMBINED_FILE_NAME)) or sorted(
        directory.glob(f"*/{COMBINED_FILE_NAME}")
    )
    if len(combined_files) > 1:
        names = ", ".join(file.parent.name for file in combined_files)
        problem = f"it holds more than one {COMBINED_FILE_NAME} ({names}); name the one to read"
        raise InputError.from_location(directory, problem)
    files = combined_files or _list_files(directory, (".prop",))
    if not files:
        problem = f"this is not PropBank: it has no {COMBINED_FILE_NAME} and no .prop file"
        raise InputError.from_location(directory, problem)
    return files


def _list_files(directory: Path, suffixes: tuple[str, ...]) -> list[Path]:
    files = (file for file in directory.rglob("*") if file.suffix in suffixes)
    return sorted(file for file in files if "__MACOSX" not in file.parts)


class TreeIndex:
    """The tree files below a directory, looked up by the path that a proposition gives."""

    def __init__(self, directory: Path) -> None:
        self._directory = directory
        self._files_by_stem: defaultdict[str, list[Path]] = defaultdict(list)
        for file in _list_files(directory, TREE_SUFFIXES):
            self._files_by_stem[_get_stem(file.name)].append(file)

    def __bool__(self) -> bool:
        return bool(self._files_by_stem)

    def match_files(self, references: set[str]) -> dict[str, Path]:
        """Return the tree file of each of `references` that has one.

        Treebanks are often stored flat, so only the end of the path has to match. A file that
        several documents name belongs to the one whose path matches best.
        """
        depths_by_file: defaultdict[Path, dict[str, int]] = defaultdict(dict)
        for reference in sorted(references):
            files = self._files_by_stem.get(_get_stem(PurePosixPath(reference).name), [])
            depths = {file: _count_shared_directories(reference, file) for file in files}
            if depths:
                file = self._select_deepest(depths, f"{reference} matches several tree files")
                depths_by_file[file][reference] = depths[file]
        return {
            self._select_deepest(depths, f"{file.name} matches several documents"): file
            for file, depths in depths_by_file.items()
        }

    def _select_deepest[T](self, depths: dict[T, int], problem: str) -> T:
        deepest = [key for key, depth in depths.items() if depth == max(depths.values())]
        if len(deepest) > 1:
            raise InputError.from_location(
                self._directory, f"{problem}: {', '.join(map(str, deepest))}"
            )
        return deepest[0]


def _get_stem(name: str) -> str:
    return name.partition(".")[0].partition("@")[0]


def _count_shared_directories(reference: str, file: Path) -> int:
    """Return how many of the innermost directories of the two paths are the same."""
    directories = PurePosixPath(reference).parent.parts
    pairs = zip(reversed(directories), reversed(file.resolve().parent.parts), strict=False)
    for depth, (expected, actual) in enumerate(pairs):
        if expected != actual:
            return depth
    return len(directories)
