"""Limits on input, each far above what real resources need, and Excel's limits on output."""

MAX_LINE_CHARACTERS = 10_000_000
MAX_XML_FILE_BYTES = 256 * 2**20
MAX_ARCHIVE_BYTES = 16 * 2**30
MAX_ARCHIVE_EXPANSION = 200
SMALL_ARCHIVE_BYTES = 16 * 2**20
MAX_WORKBOOK_CELLS = 25_000_000
# More than any listing has, and within the 32-bit integers that database drivers take.
MAX_RESULT_ROWS = 1_000_000_000

MAX_EXCEL_ROWS = 1_048_576
MAX_EXCEL_CELL_CHARACTERS = 32_767


def get_expansion_limit(compressed_bytes: int) -> int:
    """Return the size in bytes to which a zip, xlsx or gzip file may expand."""
    return min(
        max(SMALL_ARCHIVE_BYTES, MAX_ARCHIVE_EXPANSION * compressed_bytes), MAX_ARCHIVE_BYTES
    )
