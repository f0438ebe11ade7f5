"""Named arrays of a resource, such as the annotator's weights."""

from sqlalchemy import Column, Integer, LargeBinary, PrimaryKeyConstraint, Table

from . import define_resource_column, define_text_columns, metadata, resources  # noqa: F401

# An array's chunks, joined by `position`, are a file in NumPy's `.npy` format.
array_chunk = Table(
    "array_chunk",
    metadata,
    define_resource_column(),
    *define_text_columns("name"),
    Column("position", Integer, nullable=False),
    Column("content", LargeBinary, nullable=False),
    PrimaryKeyConstraint("resource_id", "name", "position"),
)
