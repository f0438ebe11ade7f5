"""Frames in a vector space, and the frameness evaluation."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from ..arguments import to_name_list
from .base import ApiMixin, Location, to_optional_path

if TYPE_CHECKING:
    from ..spaces.evaluation.records import FramenessEvaluation
    from ..spaces.frame_space import FrameSpace
    from ..spaces.records import Cohesion, MapPoint, NearFrame, Outlier


class FrameSpaceMethods(ApiMixin):
    def _load_frame_space(self, space: str | None) -> FrameSpace:
        from ..spaces.frame_space import FrameSpace

        return FrameSpace(self._store, self._reporter, space)

    def nearest_frames(
        self, frame: str, space: str | None = None, limit: int | None = None
    ) -> list[NearFrame]:
        """Return up to `limit` other frames, by the cosine of their LU centroid with `frame`'s.

        `space` names the vector space.
        """
        return self._load_frame_space(space).find_nearest_frames(frame)[: limit or None]

    def sentence_frames(
        self, text: str, space: str | None = None, limit: int | None = None
    ) -> list[NearFrame]:
        """Return up to `limit` frames, by their LU centroid's cosine with `text` in `space`."""
        return self._load_frame_space(space).find_sentence_frames(text)[: limit or None]

    def cohesion(self, frames: Sequence[str] = (), space: str | None = None) -> list[Cohesion]:
        """Return the mean cosine in `space` between the LUs of each of `frames`.

        By default all frames are returned, the least cohesive first.
        """
        return self._load_frame_space(space).compute_cohesion(to_name_list(frames))

    def outliers(self, frame: str, space: str | None = None) -> list[Outlier]:
        """Return the LUs of `frame`, the least typical in `space` first, with rival frames."""
        return self._load_frame_space(space).find_outliers(frame)

    def frame_map(
        self,
        frames: Sequence[str],
        space: str | None = None,
        words: Sequence[str] = (),
        plot: Location | None = None,
        force: bool = False,
    ) -> list[MapPoint]:
        """Project the LUs of `frames`, and any other `words`, from `space` to two dimensions.

        `plot` is a png, svg or pdf file to draw them in, which `force` replaces.
        """
        if not plot:
            return self._load_frame_space(space).project_words(
                to_name_list(frames), to_name_list(words)
            )
        from ..files.plots import create_figure
        from ..spaces.plots import draw_map

        with create_figure(Path(plot), force) as figure:
            points = self.frame_map(frames, space, words)
            draw_map(figure, points)
        return points

    def evaluate_frameness(
        self,
        spaces: Sequence[str] = (),
        corpora: Sequence[str] = (),
        paper: bool = False,
        frames: str = "all",
        seed: int = 0,
        plot: Location | None = None,
        force: bool = False,
    ) -> FramenessEvaluation:
        """Evaluate how well `spaces` separate pairs of LUs that share a frame from other pairs.

        `paper` builds and tests the spaces of the 2008 paper's Table 2 instead. `corpora` are the
        text for those and for the hard baseline. `frames` is all, tuning or held-out. `seed`
        determines the control pairs. `plot` is a file for the ROC curves, which `force` replaces.
        """
        from ..spaces.evaluation.paper import evaluate_frameness

        return evaluate_frameness(
            self._store,
            self._reporter,
            spaces=to_name_list(spaces),
            corpora=to_name_list(corpora),
            paper=paper,
            frames=frames,
            seed=seed,
            plot=to_optional_path(plot),
            force=force,
        )
