"""The reliability diagram."""

from collections.abc import Sequence
from itertools import groupby

from matplotlib.figure import Figure

from .records import CalibrationBin

TOTAL_MARKER_AREA = 600


def draw_calibration(figure: Figure, bins: Sequence[CalibrationBin]) -> None:
    """Draw one line per protocol of `bins` on `figure`. A marker's area shows its word count."""
    axes = figure.subplots()
    axes.plot([0, 1], [0, 1], ":", color="grey", label="perfect")
    for protocol, group in groupby(bins, lambda item: item.protocol):
        protocol_bins = list(group)
        probabilities = [item.probability for item in protocol_bins]
        accuracies = [item.right for item in protocol_bins]
        word_count = sum(item.words for item in protocol_bins)
        areas = [TOTAL_MARKER_AREA * item.words / word_count for item in protocol_bins]
        axes.plot(probabilities, accuracies, label=f"{protocol} ({word_count:,} words)")
        axes.scatter(probabilities, accuracies, areas)
    axes.set(xlabel="Probability of a word's first frame", ylabel="Share that is right", aspect=1)
    axes.legend()
