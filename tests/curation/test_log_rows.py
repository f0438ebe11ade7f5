from dataclasses import fields

from resource_db.db.tables.decisions import decision
from resource_db.framenet.overlay.log_rows import LogRow, RowContent, Subject
from resource_db.framenet.overlay.records import DecisionEvent


def build_row_of_field_names():
    """Return a row in which each field's value is its own name."""
    row = LogRow._make(LogRow._fields)
    return row._replace(
        subject=Subject._make(Subject._fields), content=RowContent._make(RowContent._fields)
    )


def test_every_column_is_filled_from_the_field_of_its_name():
    expected = {column.name: column.name for column in decision.c} | {"action": "action_id"}
    assert build_row_of_field_names().to_columns() == expected


def test_only_fields_that_have_their_own_tables_lack_a_column():
    field_names = {*LogRow._fields, *Subject._fields, *RowContent._fields} - {"subject", "content"}
    stored_names = set(build_row_of_field_names().to_columns().values())
    assert field_names - stored_names == {"ordered_at", "examples"}


def test_every_event_field_has_a_row_field_or_identifies_the_item():
    event_fields = {field.name for field in fields(DecisionEvent)}
    assert event_fields - {*LogRow._fields, *RowContent._fields} == {"word", "sense", "state_token"}


def test_vote_fields_are_filled_from_the_fields_of_their_names():
    vote = build_row_of_field_names().to_vote()
    assert tuple(vote) == vote._fields
