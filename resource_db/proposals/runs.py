"""Selecting a model's inputs, and checking whether its stored run is up to date."""

from collections.abc import Iterable, Sequence

from ..corpora.metadata import CorpusMetadata
from ..db.engine import Store
from ..db.records import Resource, ResourceKind
from ..db.resources import list_resources, require_resource
from ..errors import NotFoundError
from ..messages import Command, Message, Remedy
from ..progress import Reporter
from ..spaces.metadata import SpaceMetadata, SpaceMethod
from .crosslingual.sources import find_english_resources
from .records import InputMetadata, RunMetadata

MAX_SPACES = 3
METHOD_VERSION = "1"
"""Increment this whenever the features or hyperparameters change, to invalidate stored runs."""


def get_run_name(release: Resource) -> str:
    return f"{release.lexicon}-model"


def find_stored_run(store: Store, release: Resource) -> Resource | None:
    """Return the run of the lexicon of `release`, or None."""
    runs = list_resources(store, ResourceKind.MODEL)
    return next((run for run in runs if run.lexicon == release.lexicon), None)


def filter_by_kind(resources: Iterable[Resource], kind: ResourceKind) -> list[Resource]:
    return [resource for resource in resources if resource.kind == kind]


def has_external_exemplars(resource: Resource) -> bool:
    """Return whether `resource` has role exemplars that do not come from a FrameNet."""
    exemplar_count = InputMetadata.from_resource(resource).exemplar_count
    return bool(exemplar_count) and resource.kind != ResourceKind.FRAMENET


def select_model_inputs(store: Store, release: Resource) -> list[Resource]:
    """Return the resources that a model of `release` would be trained on now.

    Resources derived from FrameNet's sentences are excluded. Those sentences were selected to
    illustrate the LUs, so a word's frequency in them would leak its label.
    """
    eligible = [
        resource
        for resource in list_resources(store)
        if resource.has_language(release.language)
        and not InputMetadata.from_resource(resource).framenet_origin
    ]

    def select_all(kind: ResourceKind) -> list[Resource]:
        resources = filter_by_kind(eligible, kind)
        return [resource for resource in resources if resource in store.selection] or resources

    def select_default(kind: ResourceKind) -> list[Resource]:
        return sorted(select_all(kind), key=lambda resource: not resource.is_default)[:1]

    spaces = sorted(select_all(ResourceKind.SPACE), key=_get_space_priority)
    corpora = select_all(ResourceKind.CORPUS)
    return [
        release,
        *select_default(ResourceKind.WORDNET),
        *select_default(ResourceKind.THESAURUS),
        *select_all(ResourceKind.CLASSES),
        *select_all(ResourceKind.DICTIONARY),
        *spaces[:MAX_SPACES],
        *(corpus for corpus in corpora if CorpusMetadata.from_resource(corpus).is_running_text),
        *filter(has_external_exemplars, eligible),
        *find_english_resources(store, release),
    ]


def _get_space_priority(space: Resource) -> tuple[bool, int]:
    """Sort imported spaces first: they come from far more text, and the first embeds glosses."""
    metadata = SpaceMetadata.from_resource(space)
    return metadata.method != SpaceMethod.IMPORTED, -metadata.vector_count


def get_checksums(resources: Iterable[Resource]) -> dict[str, str]:
    return {resource.name: resource.checksum for resource in resources}


def get_method_versions(resources: Iterable[Resource]) -> dict[str, dict[str, int]]:
    return {resource.name: resource.method_versions for resource in resources}


def build_run_metadata(
    release: Resource, inputs: Sequence[Resource], encoder: str | None
) -> RunMetadata:
    """Return the metadata that identifies a run of `release` on `inputs` and `encoder`."""
    return RunMetadata(
        lexicon=release.lexicon,
        input_checksums=get_checksums(inputs),
        input_methods=get_method_versions(inputs),
        encoder=encoder,
        method_version=METHOD_VERSION,
    )


def find_changed_inputs(store: Store, release: Resource, run: Resource) -> list[str]:
    """Return the names of the inputs that were added, removed or changed since `run`."""
    inputs = select_model_inputs(store, release)
    metadata = RunMetadata.from_resource(run)
    changed = {name for name, _ in metadata.input_checksums.items() ^ get_checksums(inputs).items()}
    for name, versions in get_method_versions(inputs).items():
        if versions != metadata.input_methods.get(name, {}):
            changed.add(name)
    return sorted(changed)


def has_current_method(run: Resource) -> bool:
    return RunMetadata.from_resource(run).method_version == METHOD_VERSION


def describe_staleness(store: Store, release: Resource, run: Resource) -> str:
    """Return what `run` is older than, or an empty string if it is up to date."""
    if not has_current_method(run):
        return "this version of Framelex"
    changed = find_changed_inputs(store, release, run)
    return f"its resources ({', '.join(changed)})" if changed else ""


def require_current_run(store: Store, reporter: Reporter) -> tuple[Resource, Resource]:
    """Return the selected release and its run, with a note if the run is outdated."""
    release = require_resource(store, ResourceKind.FRAMENET)
    if not (run := find_stored_run(store, release)):
        remedy = Remedy(t"Run {_get_train_command(release)}.")
        raise NotFoundError(f"There is no model of '{release.name}' yet.", remedy)
    report_if_outdated(store, reporter, release, run)
    return release, run


def report_if_outdated(store: Store, reporter: Reporter, release: Resource, run: Resource) -> None:
    """Tell `reporter` if `run` is older than its inputs or than `METHOD_VERSION`."""
    if staleness := describe_staleness(store, release, run):
        remedy = Remedy(t"Run {_get_train_command(release)} to refresh it.")
        reporter.note(Message(f"The model is older than {staleness}.", remedy))


def _get_train_command(release: Resource) -> Command:
    return Command("train", use="" if release.is_default else release.name)
