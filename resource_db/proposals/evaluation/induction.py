"""Evaluating the ranker on a FrameNet in the database, with the inputs that `train` would use."""

from collections.abc import Sequence
from dataclasses import replace

from ...db.engine import Store
from ...db.records import Resource, ResourceKind
from ...db.resources import get_resource, list_resources, require_resource
from ...errors import UsageError
from ...framenet.queries.frames import read_release_frames
from ...messages import Command, Message, Remedy
from ...ml.sentence_encoder import DEFAULT_ENCODER
from ...parallel import pause_garbage_collection
from ...progress import Reporter
from ..crosslingual.sources import is_crosslingual
from ..data_loading import load_feature_sources, load_lexicon_data
from ..records import InputMetadata
from ..runs import find_stored_run, select_model_inputs
from ..training import resolve_encoder
from .experiment import InductionExperiment
from .records import Induction, InductionProtocol
from .splits import FOLD_COUNT, split_next_release


def evaluate_induction(
    store: Store,
    reporter: Reporter,
    protocol_names: Sequence[str],
    tenth: int,
    ablation: bool,
    earlier: str | None,
    encoder: str | bool | None,
) -> Induction:
    """Evaluate each of `protocol_names` with the fold `tenth` held out.

    `ablation` repeats held-out without each source, `earlier` names the release for next-release,
    and `encoder` is as in `resolve_encoder`.
    """
    release = require_resource(store, ResourceKind.FRAMENET)
    if not 0 <= tenth < FOLD_COUNT:
        raise UsageError(f"tenth must be from 0 to {FOLD_COUNT - 1}, got {tenth}.")
    if is_crosslingual(store, release):
        raise UsageError(
            f"'{release.name}' is trained by transfer from English.",
            Remedy(t"Use {Command('evaluate language')}."),
        )
    earlier_release = _find_earlier_release(store, release, earlier)
    protocols = _parse_protocols(protocol_names, bool(earlier_release), reporter)
    if ablation and InductionProtocol.held_out not in protocols:
        protocols.insert(0, InductionProtocol.held_out)
    inputs = select_model_inputs(store, release)
    encoder_name = resolve_encoder(encoder, DEFAULT_ENCODER, find_stored_run(store, release))
    experiment = InductionExperiment(reporter, tenth, ablation)
    with pause_garbage_collection():
        sources = load_feature_sources(store, reporter, inputs=inputs, encoder=encoder_name)
        data = replace(load_lexicon_data(store, release), **sources)
        for protocol in protocols:
            if earlier_release and protocol is InductionProtocol.next_release:
                earlier_data = replace(load_lexicon_data(store, earlier_release), **sources)
                old_names = _map_frame_names(store, earlier_release, release)
                split = split_next_release(earlier_data, data, old_names)
                experiment.evaluate_split(protocol, split)
            else:
                experiment.evaluate_protocol(protocol, data)
    return Induction(experiment.scores, experiment.calibration)


def _find_earlier_release(store: Store, release: Resource, name: str | None) -> Resource | None:
    """Return the release `name`, or else the largest of the same lexicon that has fewer LUs."""
    if name:
        return get_resource(store, name, ResourceKind.FRAMENET)
    releases_by_size = {
        InputMetadata.from_resource(other).lexical_unit_count: other
        for other in list_resources(store, ResourceKind.FRAMENET)
        if other.lexicon == release.lexicon
    }
    current_size = InputMetadata.from_resource(release).lexical_unit_count
    smaller_sizes = [size for size in releases_by_size if size < current_size]
    return releases_by_size[max(smaller_sizes)] if smaller_sizes else None


def _parse_protocols(
    names: Sequence[str], has_earlier_release: bool, reporter: Reporter
) -> list[InductionProtocol]:
    names = [name.strip().lower().replace("_", "-") for name in names]
    for name in names:
        if name not in (*InductionProtocol, "all"):
            choices = ", ".join(InductionProtocol)
            raise UsageError(f"There is no protocol '{name}'. Use {choices} or all.")
    protocols = [protocol for protocol in InductionProtocol if protocol in names or "all" in names]
    if InductionProtocol.next_release in protocols and not has_earlier_release:
        remedy = Remedy(
            t"For 1.7, run {Command('fetch', 'framenet_v15')}, then"
            t" {Command('import framenet', 'PATH')} with the path that it prints."
        )
        message = Message("next-release needs an earlier release of this FrameNet.", remedy)
        if InductionProtocol.next_release in names:
            raise UsageError(t"The protocol {message}")
        reporter.note(Message(t"Left out: {message}"))
        protocols.remove(InductionProtocol.next_release)
    return protocols


def _map_frame_names(store: Store, earlier: Resource, later: Resource) -> dict[str, str]:
    """Map frame names of `later` to those of `earlier`: by name, or by id if renamed."""
    old_names = {frame.id: frame.name for frame in read_release_frames(store, earlier)}
    new_names = {frame.id: frame.name for frame in read_release_frames(store, later)}
    unchanged = {name: name for name in set(old_names.values()) & set(new_names.values())}
    renamed = {
        name: old_names[frame_id]
        for frame_id, name in new_names.items()
        if frame_id in old_names and old_names[frame_id] not in unchanged
    }
    return renamed | unchanged
