"""Naming the input columns that a command copies into its output."""

from collections.abc import Collection, Sequence

_PREFIX = "input_"


def rename_carried_columns(
    columns: Sequence[str], result_columns: Collection[str]
) -> dict[str, str]:
    """Return the output name of each of the input's `columns`.

    A column that collides with one of the lowercase `result_columns` gets the prefix `input_`,
    as often as it takes to be unique. Case is ignored, as spreadsheets ignore it.
    """
    output_names = {}
    for column in columns:
        name = column
        while name.lower() in result_columns or (name != column and name in columns):
            name = _PREFIX + name
        output_names[column] = name
    return output_names
