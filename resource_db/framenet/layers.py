"""Conversion between annotations and their stored layers.

Layers keep Berkeley's inclusive end offsets. Everything that this module returns, other than
layers, has exclusive stops.
"""

from collections.abc import Iterable, Mapping
from typing import Any

from ..text.pos_tags import UNKNOWN_TAG
from .spans import FrameAnnotation, Offsets, Span, TaggedToken

type Layers = dict[str, list[list[Any]]]
"""Labels by layer: `{"FE": [[0, 2, "Killer", {...}]], "FE/2": [...]}`.

A key is the layer's name, followed by `/rank` after the first rank. A label is its start and
inclusive end (both None without a span), its name and, if it has any, its other attributes.
"""

TAG_LAYERS = "BNC", "PENN"


def _is_valid_span(start: int | None, end: int | None, text: str) -> bool:
    return start is not None and end is not None and 0 <= start <= end < len(text)


def get_target_spans(layers: Layers, text: str) -> list[Offsets]:
    """Return the sorted, distinct target offsets in `layers` that lie within `text`."""
    labels = layers.get("Target", [])
    return sorted(
        {(start, end + 1) for start, end, *_ in labels if _is_valid_span(start, end, text)}
    )


def get_element_spans(layers: Layers, text: str) -> set[tuple[int, int, str]]:
    """Return `(start, stop, fe)` for the first-rank FE labels in `layers` that lie in `text`."""
    labels = layers.get("FE", [])
    return {
        (start, end + 1, fe) for start, end, fe, *_ in labels if _is_valid_span(start, end, text)
    }


def count_invalid_labels(layers: Layers, text: str) -> int:
    """Count the labels in `layers`, other than tags, that are reversed or outside `text`."""
    return sum(
        label[0] is not None and not _is_valid_span(label[0], label[1], text)
        for name, labels in layers.items()
        if name not in TAG_LAYERS
        for label in labels
    )


def _select_tag_labels(layer_sets: Iterable[Layers]) -> list[list[Any]]:
    tag_layers = (layers.get(name) for layers in layer_sets for name in TAG_LAYERS)
    labels: list[list[Any]] = next(filter(None, tag_layers), [])
    return labels if any(label[2] != UNKNOWN_TAG for label in labels) else []


def has_tags(layer_sets: Iterable[Layers]) -> bool:
    """Return whether a sentence whose annotation sets have `layer_sets` is tagged."""
    return bool(_select_tag_labels(layer_sets))


def select_tags(layer_sets: Iterable[Layers]) -> list[TaggedToken]:
    """Return the part-of-speech tags of a sentence whose annotation sets have `layer_sets`.

    They come from the first tag layer that has labels. The result is empty if that layer only
    marks token boundaries. Offsets are not checked against the sentence.
    """
    return [
        (label[0], label[1] + 1, label[2])
        for label in _select_tag_labels(layer_sets)
        if label[0] is not None and label[1] is not None
    ]


def parse_annotation(layers: Layers, text: str) -> FrameAnnotation:
    """Return the annotation that `layers` hold on the sentence `text`, with every FE label.

    A label whose span is not within `text` becomes a filler without offsets.
    """
    functions = {(label[0], label[1]): label[2] for label in layers.get("GF", [])}
    phrase_types = {(label[0], label[1]): label[2] for label in layers.get("PT", [])}
    fillers, ranks = [], []
    for key, labels in layers.items():
        name, _, rank = key.partition("/")
        if name != "FE":
            continue
        for start, end, fe, *attributes in labels:
            if _is_valid_span(start, end, text):
                filler = Span(
                    fe=fe,
                    start=start,
                    stop=end + 1,
                    text=text[start : end + 1],
                    pt=phrase_types.get((start, end)),
                    gf=functions.get((start, end)),
                )
            else:
                null_type = attributes[0].get("itype") if attributes else None
                filler = Span(fe, start=None, stop=None, text=None, null_instantiation=null_type)
            fillers.append(filler)
            ranks.append(int(rank or 1))
    target = get_target_spans(layers, text)
    return FrameAnnotation(text, target=target, fillers=fillers, ranks=ranks)


def build_layers(annotation: FrameAnnotation, element_ids: Mapping[str, int]) -> Layers:
    """Return the layers of `annotation`. `element_ids` maps FE names to their source ids.

    Each filler goes on the lowest rank where it overlaps no other.
    """
    target_labels = [[start, stop - 1, "Target"] for start, stop in annotation.target]
    layers: Layers = {"FE": [], "GF": [], "PT": [], "Target": target_labels}
    for filler in annotation.fillers:
        attributes = {"feID": str(element_ids[filler.fe])} if filler.fe in element_ids else {}
        if filler.start is None or filler.stop is None:
            if filler.null_instantiation:
                attributes["itype"] = filler.null_instantiation
            layers["FE"].append([None, None, filler.fe, attributes])
            continue
        start, end = filler.start, filler.stop - 1
        key, rank = "FE", 1
        while _overlaps_any(layers.setdefault(key, []), start, end):
            rank += 1
            key = f"FE/{rank}"
        layers[key].append([start, end, filler.fe, attributes])
        if rank == 1 and filler.gf:
            layers["GF"].append([start, end, filler.gf])
        if rank == 1 and filler.pt:
            layers["PT"].append([start, end, filler.pt])
    return layers


def rename_element_labels(layers: Layers, new_names: Mapping[str, str]) -> Layers:
    """Return `layers` with the FE labels of every rank renamed according to `new_names`."""
    return {
        key: [[start, end, new_names.get(fe, fe), *rest] for start, end, fe, *rest in labels]
        if key.partition("/")[0] == "FE"
        else labels
        for key, labels in layers.items()
    }


def _overlaps_any(labels: list[list[Any]], start: int, end: int) -> bool:
    return any(label[0] is not None and label[0] <= end and start <= label[1] for label in labels)


def build_tag_layers(tags: Iterable[TaggedToken]) -> Layers:
    """Return the layers of an annotation set that holds a sentence's Penn Treebank `tags`."""
    return {"PENN": [[start, stop - 1, tag] for start, stop, tag in tags]}
