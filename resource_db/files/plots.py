"""Saving plots."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from matplotlib.figure import Figure

from ..errors import UsageError
from .paths import resolve_output_format
from .streams import write_atomically

PLOT_FORMATS = ("png", "svg", "pdf")
PLOT_DPI = 130


@contextmanager
def create_figure(path: Path, force: bool) -> Iterator[Figure]:
    """Yield a figure that is saved to `path` on exit. Enter first: that checks `path`."""
    if resolve_output_format(path) not in PLOT_FORMATS:
        raise UsageError(f"Name the picture .png, .svg or .pdf, not {path.name}.")
    with write_atomically(path, force) as temporary_path:
        figure = Figure(layout="constrained")
        yield figure
        figure.savefig(temporary_path, dpi=PLOT_DPI)
