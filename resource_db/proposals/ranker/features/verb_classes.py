"""Features from verb classes, such as VerbNet's."""

from collections import defaultdict
from dataclasses import dataclass

from ....ml.arrays import normalize_l2
from ....ml.sparse import SparseMatrix, build_count_matrix
from ....text.words import Word
from .base import FeatureSource, TagSet
from .inputs import FeatureInputs


@dataclass(frozen=True)
class VerbClassSource(FeatureSource):
    """The classes of each word in each inventory, and of its senses in all of them."""

    def build_tag_sets(self, inputs: FeatureInputs) -> dict[str, TagSet]:
        tag_sets = {}
        for index, members in enumerate(inputs.training_data.classes):
            word_classes: dict[Word, dict[str, None]] = defaultdict(dict)
            for member in members:
                word_classes[member.word][member.class_name] = None
            counts = build_count_matrix(word_classes.get(word, ()) for word in inputs.words)[0]
            tag_sets[f"classes {index}"] = TagSet(normalize_l2(counts))
        if inputs.synsets.synsets:
            synset_classes = _build_synset_classes(inputs)
            word_tags = inputs.word_synsets.sqrt() @ synset_classes
            tag_sets["sense classes"] = TagSet(word_tags, synset_classes)
        return tag_sets


def _build_synset_classes(inputs: FeatureInputs) -> SparseMatrix:
    """Return the L2-normalized class counts, of shape (n_synsets, n_classes)."""
    sense_classes: dict[str, list[str]] = defaultdict(list)
    for members in inputs.training_data.classes:
        for member in members:
            if member.sense_key:
                sense_classes[member.sense_key].append(member.class_name)
    counts, _ = build_count_matrix(
        [name for sense in synset.senses for name in sense_classes.get(sense.key, ())]
        for synset in inputs.synsets.synsets
    )
    return normalize_l2(counts)
