"""Following parent links between frames."""

from collections.abc import Callable, Iterable


def collect_ancestors(
    frames: Iterable[str], get_parents: Callable[[str], Iterable[str]]
) -> set[str]:
    """Return `frames` and every frame that `get_parents` leads to. The links may form a cycle."""
    ancestors: set[str] = set()
    pending_frames = list(frames)
    while pending_frames:
        if (frame := pending_frames.pop()) not in ancestors:
            ancestors.add(frame)
            pending_frames += get_parents(frame)
    return ancestors
