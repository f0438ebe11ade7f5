"""The frames, FEs and LUs that the annotator chooses from, and their symbolic features."""

from collections import defaultdict
from collections.abc import Sequence

from ..text.words import Word
from .records import FrameDescription, TargetCandidate


class Inventory:
    """Numbers `frames` and their FEs. A frame's FEs have consecutive indexes."""

    def __init__(self, frames: Sequence[FrameDescription]) -> None:
        self.frames = list(frames)
        self.frame_indexes = {frame.name: index for index, frame in enumerate(frames)}
        self.elements = [element for frame in frames for element in frame.elements]
        self.element_keys = [
            f"{frame.name}.{element.name}" for frame in frames for element in frame.elements
        ]
        self.element_ranges: list[range] = []
        frames_by_word = defaultdict(list)
        first_element = 0
        for index, frame in enumerate(frames):
            self.element_ranges.append(range(first_element, first_element + len(frame.elements)))
            first_element += len(frame.elements)
            for word in frame.units:
                frames_by_word[word].append(index)
        self.frames_by_word: dict[Word, list[int]] = dict(frames_by_word)

    def list_frame_features(self) -> list[list[str]]:
        """Return each frame's features. The first is its own, and the others are shared."""
        return [
            [f"frame:{frame.name}", *(f"frame:{ancestor}" for ancestor in frame.ancestors)]
            for frame in self.frames
        ]

    def list_element_features(self) -> list[list[str]]:
        """Return each FE's features. The first is its own, and the others are shared."""
        return [
            [
                f"fe:{key}",
                f"name:{element.name}",
                f"type:{element.core_type}",
                *(f"fe:{ancestor}" for ancestor in element.ancestors),
            ]
            for key, element in zip(self.element_keys, self.elements, strict=True)
        ]


def list_candidate_features(candidate: TargetCandidate) -> list[str]:
    """Return the features from which the network learns how often a match is a target."""
    shape = "gapped" if len(candidate.spans) > 1 else str(min(candidate.word.lemma.count(" "), 2))
    return [f"word:{candidate.word}", f"pos:{candidate.word.pos}", f"shape:{shape}"]
