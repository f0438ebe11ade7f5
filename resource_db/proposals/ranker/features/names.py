"""The names of the ranker's features, in the order of their columns."""

from scipy import sparse

from .store import FeatureStore


def list_feature_names(feature_store: FeatureStore) -> list[str]:
    """Return the features that `retrieve_frames` computes from `feature_store`.

    Trees that were stored without names read their columns in this order.
    """
    sense_views = feature_store.sense_views
    names = _add_margins("retrieval", "related frames", "sense", "votes", "best vote")
    names += ["sense prior", "sense vote"]
    sparse_views = [name for name, view in sense_views.items() if sparse.issparse(view.items)]
    for name in [*sense_views, *(f"{name} told" for name in sparse_views)]:
        names += _add_margins(name, f"{name} mean")
    for name, view in reversed(feature_store.word_views.items()):
        names += _add_margins(name)
        if view.has_nearest_unit:
            names += _list_nearest_unit_names(name)
    for name, view in sense_views.items():
        if view.has_nearest_unit:
            names += _list_nearest_unit_names(name)
    for name, link in (feature_store.unit_links | feature_store.synset_links).items():
        names += [f"{name} most", f"{name} share"]
        if link.has_density:
            names.append(f"{name} density")
    names += feature_store.frame_links
    for name, tag_set in feature_store.tag_sets.items():
        names.append(f"{name} share")
        if tag_set.has_density:
            names.append(f"{name} density")
    names.append("frame size")
    names += [f"{name} coherence" for name in list(sense_views)[-1:]]
    return [*names, "senses", "part of speech", "length"]


def _add_margins(*names: str) -> list[str]:
    return [feature for name in names for feature in (name, f"{name} lead")]


def _list_nearest_unit_names(view: str) -> list[str]:
    return _add_margins(f"{view} nearest", f"{view} nearest alike", f"{view} near")
