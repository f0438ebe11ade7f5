"""How far the computed valence patterns agree with the tables in all of Berkeley's LU files."""

from collections import Counter
from contextlib import closing

from lxml import etree

from resource_db.db import resources
from resource_db.db.engine import Store
from resource_db.framenet.queries import annotations


def read_table_patterns(path):
    """Yield each annotation's id and pattern from the valence table of the LU file `path`."""
    _, table = next(etree.iterparse(path, tag="{*}valences"), (None, None))
    for pattern in () if table is None else table.iterfind("{*}FEGroupRealization/{*}pattern"):
        units = [
            (unit.get("FE"), unit.get("PT"), unit.get("GF"))
            for unit in pattern.iter("{*}valenceUnit")
        ]
        for annotation in pattern.iter("{*}annoSet"):
            yield int(annotation.get("ID")), sorted(units)


def run_benchmarks(bench):
    with closing(Store(bench.db)) as store:
        release = resources.require_resource(store, "framenet")
        stored_annotations = annotations.iter_annotations(
            store, release, annotations.AnnotationFilter(), tagged=True
        )
        computed = {
            item.source_id: item.derive_valence_units()
            for item in stored_annotations
            if item.fillers
        }
    counts, published_ids = Counter(), set()
    for path in (bench.data / "corpora" / "framenet_v17" / "lu").glob("lu*.xml"):
        for annotation, units in read_table_patterns(path):
            published_ids.add(annotation)
            counts[classify_difference(computed.get(annotation), units)] += 1
    for difference, count in counts.most_common():
        print(f"| Annotations in Berkeley's tables: {difference} | {count:,} | | | |")
    print(f"| Annotations that its tables lack | {len(computed.keys() - published_ids):,} | | | |")


def classify_difference(computed, published):
    if computed is None:
        return "not in the release"
    if computed == published:
        return "the same pattern"
    extra = Counter(computed) - Counter(published)
    only_phrases = all(unit.pt.startswith("PP") for unit in extra)
    return (
        "a PP left out"
        if only_phrases and not Counter(published) - Counter(computed)
        else "another"
    )
