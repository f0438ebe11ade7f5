"""Plots of spaces: ROC curves, and 2-D maps of frames' LUs."""

from collections.abc import Sequence
from itertools import cycle
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox
from matplotlib.typing import ColorType

from .evaluation.records import FramenessEvaluation
from .records import MapPoint


class LabelPosition(NamedTuple):
    """A label's `offset` from its marker, in points, and its alignment at that offset."""

    offset: tuple[int, int]
    horizontal_alignment: str
    vertical_alignment: str


MARKERS = "os^Dv<>"
MARKER_MARGIN_PIXELS = 2
BASELINE_LINE_STYLES = {"SB": ":", "HB": "--"}
LABEL_POSITIONS = [
    LabelPosition((4, 0), "left", "center"),
    LabelPosition((-4, 0), "right", "center"),
    LabelPosition((0, 3), "center", "bottom"),
    LabelPosition((0, -4), "center", "top"),
    LabelPosition((2, 2), "left", "bottom"),
    LabelPosition((-2, 2), "right", "bottom"),
    LabelPosition((2, -3), "left", "top"),
    LabelPosition((-2, -3), "right", "top"),
]


def draw_roc(figure: Figure, evaluation: FramenessEvaluation) -> None:
    """Draw the ROC curves of `evaluation` on `figure`."""
    figure.set_size_inches(7, 7)
    axes = figure.subplots()
    for name, curve in evaluation.curves.items():
        result = next(result for result in evaluation.results if result.system == name)
        false_positive_rates = np.linspace(0, 1, len(curve))
        axes.plot(
            np.append(0, false_positive_rates),
            np.append(0, curve),
            BASELINE_LINE_STYLES.get(name, "-"),
            label=f"{name} ({result.parameters}): {result.aroc:.3f}",
            color="grey" if name in BASELINE_LINE_STYLES else None,
        )
    axes.set(
        xlim=(0, 1),
        ylim=(0, 1),
        aspect="equal",
        title="Same-frame pairs against controls",
        xlabel="1 − specificity (controls accepted)",
        ylabel="Sensitivity (same-frame pairs accepted)",
    )
    axes.grid(alpha=0.25)
    axes.legend(loc="lower right", title="AROC", fontsize="small")


def draw_map(figure: Figure, points: Sequence[MapPoint]) -> None:
    """Draw `points` on `figure` as a scatter plot, omitting the labels that would overlap."""
    figure.set_size_inches(14, 10.5)
    axes = figure.subplots()
    colors = {}
    frames = dict.fromkeys(point.frame for point in points)
    for frame, marker in zip(frames, cycle(MARKERS)):
        x, y = zip(*((point.x, point.y) for point in points if point.frame == frame), strict=True)
        (series,) = axes.plot(x, y, marker, markersize=4, label=frame or "other words")
        if not frame:
            series.set(marker="*", color="black", markersize=8)
        colors[frame] = series.get_color()
    axes.set(
        xticks=[],
        yticks=[],
        xlabel="First principal component",
        ylabel="Second principal component",
    )
    axes.margins(0.07)
    figure.legend(loc="outside upper center", ncols=5, frameon=False)
    # Overlaps are tested in pixels, so the layout must be final before labels are added.
    figure.draw_without_rendering()
    figure.set_layout_engine("none")
    _draw_labels(axes, points, colors)


def _draw_labels(axes: Axes, points: Sequence[MapPoint], colors: dict[str, ColorType]) -> None:
    """Put each label at the first position that overlaps no marker and no earlier label."""
    coordinates = np.array([(point.x, point.y) for point in points]).reshape(-1, 2)
    occupied_boxes = [
        Bbox([center - MARKER_MARGIN_PIXELS, center + MARKER_MARGIN_PIXELS])
        for center in axes.transData.transform(coordinates)
    ]
    for point in sorted(points, key=lambda point: bool(point.frame)):
        for position in LABEL_POSITIONS:
            label = axes.annotate(
                point.lu,
                xy=(point.x, point.y),
                xytext=position.offset,
                textcoords="offset points",
                ha=position.horizontal_alignment,
                va=position.vertical_alignment,
                fontsize=8,
                color=colors[point.frame],
                parse_math=False,
            )
            box = label.get_window_extent()
            if not box.count_overlaps(occupied_boxes):
                occupied_boxes.append(box)
                break
            label.remove()
