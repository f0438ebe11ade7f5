"""The frames and relations that a team has defined and its release lacks."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from itertools import cycle

from sqlalchemy import select

from ...db import views
from ...db.engine import Store
from ...db.records import Resource
from ...db.tables.decisions import curated_frame, decision
from ..definition_markup import format_markup
from ..records import Attributes, Frame, FrameElement, format_berkeley_date
from .frame_edits import INHERITANCE
from .records import DEFINE, NewElement

# Dark enough for the white letters that Berkeley's style sheets put on them.
ELEMENT_COLORS = "B22222", "00008B", "006400", "800080", "8B4513", "008080", "4B0082", "696969"


@dataclass(frozen=True)
class TeamFrame:
    """`elements` are keyed by source id. `parents` omits those that the release lacks."""

    id: int
    name: str
    definition: str
    parents: list[str]
    elements: dict[int, NewElement]
    created_by: str
    created_at: str

    def to_frame(self) -> Frame:
        """Return the frame as a release would have it, without LUs and before any edits."""
        provenance = build_provenance(self.created_by, self.created_at)
        elements = [
            FrameElement(
                id=source_id,
                name=element.name,
                core_type=element.core_type,
                markup=format_markup(element.definition),
                attributes=build_element_attributes(element.name, color, provenance),
            )
            for (source_id, element), color in zip(self.elements.items(), cycle(ELEMENT_COLORS))
        ]
        return Frame(
            id=self.id,
            name=self.name,
            markup=format_markup(self.definition),
            elements=elements,
            attributes=provenance,
        )


def build_provenance(curator: str, timestamp: str) -> Attributes:
    """Return the XML attributes of a record that `curator` created at the ISO `timestamp`."""
    return {"cBy": curator, "cDate": format_berkeley_date(datetime.fromisoformat(timestamp))}


def build_element_attributes(name: str, color: str, provenance: Attributes) -> Attributes:
    """Return the XML attributes of the team's FE `name`, whose background is `color`."""
    return {"bgColor": color, "fgColor": "FFFFFF", "abbrev": name} | provenance


def read_team_frames(store: Store, release: Resource, name: str | None = None) -> list[TeamFrame]:
    """Return the team's frames in order of creation, or only the one called `name`."""
    frame, element, relation = views.added_frame.c, views.added_element.c, views.added_relation.c
    frame_query = (
        select(views.added_frame).where(frame.resource_id == release.id).order_by(frame.id)
    )
    if name is not None:
        frame_query = frame_query.where(frame.frame == name)
    element_query = select(views.added_element).where(element.resource_id == release.id)
    parent_query = select(relation.child_id, relation.parent).where(
        relation.resource_id == release.id, relation.type == INHERITANCE
    )
    definition_query = (
        select(decision.c.frame_id, decision.c.curator, decision.c.decided_at)
        .where(decision.c.item_id.is_(None), decision.c.verdict == DEFINE)
        .order_by(decision.c.id.desc())
    )
    elements: dict[int, dict[int, NewElement]] = defaultdict(dict)
    parents: dict[int, list[str]] = defaultdict(list)
    with store.read() as connection:
        for row in connection.execute(element_query.order_by(element.position)):
            elements[row.curated_frame_id][row.source_id] = NewElement(
                name=row.fe, core_type=row.core_type, definition=row.definition
            )
        for child_id, parent in connection.execute(parent_query.order_by(relation.position)):
            parents[child_id].append(parent)
        first_definitions = {row.frame_id: row for row in connection.execute(definition_query)}
        return [
            TeamFrame(
                id=row.source_id,
                name=row.frame,
                definition=row.definition,
                parents=parents[row.id],
                elements=elements[row.id],
                created_by=first_definitions[row.id].curator,
                created_at=first_definitions[row.id].decided_at,
            )
            for row in connection.execute(frame_query)
        ]


def find_absorbed_frames(store: Store, release: Resource) -> list[str]:
    """Return the names of the team's frames that `release` has too."""
    followed, frame = views.followed_frame.c, curated_frame.c
    query = select(followed.frame).where(
        followed.resource_id == release.id,
        followed.frame_id.is_not(None),
        frame.id == followed.id,
        frame.definition.is_not(None),
    )
    return [name for (name,) in store.fetch_rows(query)]


def find_missing_parents(store: Store, release: Resource) -> list[tuple[str, str]]:
    """Return (team frame, parent) for each parent that `release` lacks."""
    relation = views.followed_relation.c
    query = select(relation.child, relation.parent).where(
        relation.resource_id == release.id, ~relation.present
    )
    return [(child, parent) for child, parent in store.fetch_rows(query)]
