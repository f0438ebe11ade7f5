"""Layouts of a frame's relation graph and word map, in pixels. Templates draw them as SVG."""

from bisect import bisect_left
from collections.abc import Collection, Sequence
from typing import NamedTuple

from ..framenet.entries import RelationEntry
from ..spaces.records import MapPoint

GRAPH_ROW_HEIGHT = 46
MAX_GRAPH_ROWS = 9
# For each relation type, the label of an edge to a parent and of an edge to a child.
EDGE_LABELS = {
    "Inheritance": ("inherits from", "inherited by"),
    "Perspective_on": ("perspective on", "perspectivised in"),
    "Subframe": ("subframe of", "has the subframe"),
    "Causative_of": ("has the causative", "causative of"),
    "Inchoative_of": ("has the inchoative", "inchoative of"),
    "Precedes": ("preceded by", "precedes"),
    "Using": ("uses", "used by"),
    "ReFraming_Mapping": ("reframed from", "reframed to"),
    "See_also": ("see also", "see also"),
}

MIN_MAP_POINTS = 3
MAP_MARGIN = 24
MAP_HEIGHT_PER_POINT = 7
MIN_MAP_HEIGHT = 280
MAX_MAP_HEIGHT = 760
# The style sheet shows the layout that fits the viewport, so that labels keep their size.
MAP_WIDTHS = {"desktop": 1100, "tablet": 680, "phone": 320}
MARKER_RADIUS = 4
CHARACTER_WIDTH = 6.5
LINE_HEIGHT = 12
# The fraction of a label's width that lies left of its anchor point.
ANCHOR_FRACTIONS = {"start": 0, "middle": 0.5, "end": 1}


class GraphNode(NamedTuple):
    frame: str
    edge_label: str
    is_inheritance: bool
    y: float


class GraphLayout(NamedTuple):
    """`parents` are drawn on the left and `children` on the right. `overflow` did not fit."""

    parents: list[GraphNode]
    children: list[GraphNode]
    overflow: list[GraphNode]
    height: int


class LabelPosition(NamedTuple):
    """A label's SVG text anchor, and the anchor's offset from the marker."""

    anchor: str
    dx: int
    dy: int


class Marker(NamedTuple):
    """A word on the map. `label` is None if every position would overlap something."""

    word: str
    kind: str
    x: float
    y: float
    label: LabelPosition | None


class MapLayout(NamedTuple):
    viewport: str
    width: int
    height: int
    markers: list[Marker]


class _Box(NamedTuple):
    """An area one line high, centred on `y`."""

    left: float
    right: float
    y: float

    def overlaps(self, other: _Box) -> bool:
        return (
            abs(self.y - other.y) < LINE_HEIGHT
            and self.left < other.right
            and other.left < self.right
        )


# In order of preference.
LABEL_POSITIONS = (
    LabelPosition("start", dx=8, dy=0),
    LabelPosition("end", dx=-8, dy=0),
    LabelPosition("middle", dx=0, dy=-13),
    LabelPosition("middle", dx=0, dy=13),
)


def build_graph_layout(frame: str, relations: Sequence[RelationEntry]) -> GraphLayout:
    """Lay out the frames linked to `frame` by `relations`, in the order of `EDGE_LABELS`."""
    type_ranks = {relation_type: rank for rank, relation_type in enumerate(EDGE_LABELS)}
    relations = sorted(
        relations, key=lambda relation: type_ranks.get(relation.type, len(type_ranks))
    )
    parent_relations = [relation for relation in relations if relation.child == frame]
    child_relations = [relation for relation in relations if relation.parent == frame]
    row_count = min(max(len(parent_relations), len(child_relations), 1), MAX_GRAPH_ROWS)
    height = GRAPH_ROW_HEIGHT * row_count
    parents = _build_column(parent_relations, height, is_parent=True)
    children = _build_column(child_relations, height, is_parent=False)
    return GraphLayout(
        parents=parents[:MAX_GRAPH_ROWS],
        children=children[:MAX_GRAPH_ROWS],
        overflow=parents[MAX_GRAPH_ROWS:] + children[MAX_GRAPH_ROWS:],
        height=height,
    )


def _build_column(
    relations: Sequence[RelationEntry], height: int, *, is_parent: bool
) -> list[GraphNode]:
    """Return a node for each of `relations`, vertically centred in `height`."""
    top = (height - GRAPH_ROW_HEIGHT * (min(len(relations), MAX_GRAPH_ROWS) - 1)) / 2
    return [
        GraphNode(
            frame=relation.parent if is_parent else relation.child,
            edge_label=_get_edge_label(relation.type, is_parent),
            is_inheritance=relation.type == "Inheritance",
            y=top + GRAPH_ROW_HEIGHT * row_index,
        )
        for row_index, relation in enumerate(relations)
    ]


def _get_edge_label(relation_type: str, is_parent: bool) -> str:
    if relation_type not in EDGE_LABELS:
        return relation_type.replace("_", " ").lower()
    parent_label, child_label = EDGE_LABELS[relation_type]
    return parent_label if is_parent else child_label


def build_map_layouts(points: Sequence[MapPoint], added_words: Collection[str]) -> list[MapLayout]:
    """Return a layout of `points` for each of `MAP_WIDTHS`, or none if there are too few.

    Labels are assigned first to `added_words`, then to candidates, then to the other LUs.
    """
    if len(points) < MIN_MAP_POINTS:
        return []
    points = sorted(points, key=lambda point: (point.lu not in added_words, bool(point.frame)))
    desktop_height = min(max(MAP_HEIGHT_PER_POINT * len(points), MIN_MAP_HEIGHT), MAX_MAP_HEIGHT)
    layouts = []
    for viewport, width in MAP_WIDTHS.items():
        height = round(desktop_height * (MAP_WIDTHS["desktop"] / width) ** 0.5)
        markers = _position_markers(points, added_words, map_width=width, map_height=height)
        layouts.append(MapLayout(viewport=viewport, width=width, height=height, markers=markers))
    return layouts


def _position_markers(
    points: Sequence[MapPoint], added_words: Collection[str], map_width: int, map_height: int
) -> list[Marker]:
    """Return a marker for each of `points`, greedily choosing label positions in that order."""
    x_coordinates = _scale_coordinates([point.x for point in points], map_width)
    y_coordinates = _scale_coordinates([point.y for point in points], map_height)
    positions = list(zip(x_coordinates, y_coordinates, strict=True))
    occupied_boxes = [_Box(x - MARKER_RADIUS, x + MARKER_RADIUS, y) for x, y in positions]
    markers = []
    for point, (x, y) in zip(points, positions, strict=True):
        label_width = CHARACTER_WIDTH * len(point.lu)
        label = None
        for position in LABEL_POSITIONS:
            left = x + position.dx - label_width * ANCHOR_FRACTIONS[position.anchor]
            box = _Box(left, left + label_width, y + position.dy)
            if (
                box.left >= 0
                and box.right <= map_width
                and not any(map(box.overlaps, occupied_boxes))
            ):
                occupied_boxes.append(_Box(left - MARKER_RADIUS, box.right + MARKER_RADIUS, box.y))
                label = position
                break
        kind = "added" if point.lu in added_words else "lu" if point.frame else "candidate"
        markers.append(Marker(word=point.lu, kind=kind, x=x, y=y, label=label))
    return markers


def _scale_coordinates(values: list[float], axis_length: int) -> list[int]:
    """Map `values` to pixels by averaging linear and rank scaling, which limits crowding."""
    sorted_values = sorted(values)
    minimum = sorted_values[0]
    value_range = sorted_values[-1] - minimum or 1
    coordinates = []
    for value in values:
        linear_fraction = (value - minimum) / value_range
        rank_fraction = bisect_left(sorted_values, value) / (len(values) - 1)
        fraction = (linear_fraction + rank_fraction) / 2
        coordinates.append(round(MAP_MARGIN + fraction * (axis_length - 2 * MAP_MARGIN)))
    return coordinates
