"""The views that join the log of decisions to each release. Their SQL is in the migrations."""

from sqlalchemy import Boolean, TableClause, column, table


def _define_view(name: str, columns: str) -> TableClause:
    types = {"present": Boolean, "is_removed": Boolean}
    return table(
        name, *(column(column_name, types.get(column_name)) for column_name in columns.split())
    )


_ITEM_COLUMNS = (
    "resource_id id curated_frame_id frame_id frame present"
    " source_id lu lemma pos sense status definition"
)
_RELATION_COLUMNS = (
    "resource_id child_id position type child child_source_id parent parent_source_id present"
)
_ANNOTATION_COLUMNS = "resource_id id source_id item_id unit_id frame lu lemma pos text target"

followed_frame = _define_view("followed_frame", "resource_id id frame_id frame source_id present")
followed_item = _define_view("followed_item", f"{_ITEM_COLUMNS} unit_id")
added_frame = _define_view("added_frame", "resource_id id source_id frame folded_name definition")
added_element = _define_view(
    "added_element", "resource_id curated_frame_id frame position source_id fe core_type definition"
)
followed_relation = _define_view("followed_relation", _RELATION_COLUMNS)
added_relation = _define_view("added_relation", _RELATION_COLUMNS)
added_element_relation = _define_view(
    "added_element_relation",
    "resource_id child_id relation_position position parent_source_id child_source_id",
)
added_unit = _define_view("added_unit", _ITEM_COLUMNS)
retracted_unit = _define_view("retracted_unit", "resource_id unit_id")
redefined_unit = _define_view("redefined_unit", "resource_id unit_id definition")
retained_unit = _define_view(
    "retained_unit", "resource_id id source_id frame_id lemma_id name status definition"
)
added_annotation = _define_view("added_annotation", _ANNOTATION_COLUMNS)
added_filler = _define_view(
    "added_filler",
    "resource_id id frame lu lemma pos position fe start stop null_instantiation pt gf",
)
added_head = _define_view(
    "added_head", "resource_id id position frame lemma pos text fe gf head role"
)
followed_edit = _define_view(
    "followed_edit", "resource_id curated_frame_id frame_id frame definition edits"
)
expanded_element = _define_view("expanded_element", "resource_id frame source_id fe is_removed")
renamed_element = _define_view("renamed_element", "resource_id frame_id old_name new_name")

frames = _define_view("frames", "resource frame definition frame_id")
frame_elements = _define_view("frame_elements", "resource frame fe definition")
frame_relations = _define_view("frame_relations", "resource type parent child")
lexical_units = _define_view("lexical_units", "resource frame lu lemma pos status definition")
