"""A wordnet as matrices over its synsets."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from ..ml.arrays import normalize_l2, scale_rows
from ..ml.sparse import (
    SparseMatrix,
    build_count_matrix,
    build_from_entries,
    normalize_l1,
    prune_below,
)
from ..text.spelling_variants import (
    generate_base_forms,
    generate_spacing_variants,
    have_similar_spelling,
)
from ..text.stemming import split_lemma
from ..text.words import Word
from .records import INSTANCE_OF, Sense, Synset, WordNet

POINTER_SYMBOLS = {
    "hypernym": ["@", "@i"],
    "hyponym": ["~"],
    "derivation": ["+", "\\", "<", "="],
    "similar": ["&", "^", "$", "*", ">"],
    "antonym": ["!"],
    "association": ["#m", "#p", "#s", "%m", "%p", "%s", ";c"],
}
MAX_GLOSS_WORDS = 16
MAX_TEXT_SYNONYMS = 3
_DIRECTED_RELATIONS = "hypernym", "hyponym"


@dataclass(frozen=True)
class SynsetGraphConfig:
    """The parameters of the sense priors and of the graph's matrices."""

    rank_pseudocount: float = 2
    """Divided by a sense's rank and added to its SemCor count."""
    sense_count_exponent: float = 0.7
    capitalized_sense_weight: float = 0.5
    same_pos_weight: float = 2
    """Multiplies the inferred senses that have the word's part of speech."""
    relation_weights: tuple[tuple[str, float], ...] = (
        ("hypernym", 0.7),
        ("hyponym", 0.5),
        ("derivation", 0.9),
        ("similar", 0.7),
        ("antonym", 0.6),
        ("association", 0.2),
    )
    degree_exponent: float = 0.6
    min_two_step_weight: float = 0.06
    min_three_step_weight: float = 0.2
    two_step_decay: float = 0.5
    three_step_decay: float = 0.2
    max_ancestor_depth: int = 6
    ancestor_decay: float = 0.7
    context_weight: float = 0.8
    context_smoothing: float = 0.5


DEFAULT_CONFIG = SynsetGraphConfig()


def format_synset_text(synset: Synset) -> str:
    """Return the first words and the truncated gloss of `synset`, which bounds encoding time."""
    gloss = " ".join(synset.gloss.partition(";")[0].split()[:MAX_GLOSS_WORDS])
    return f"{' '.join(sense.spelling for sense in synset.senses[:MAX_TEXT_SYNONYMS])}: {gloss}"


class SynsetGraph:
    """The senses of a wordnet's words, and its relations as sparse matrices."""

    def __init__(self, wordnet: WordNet, config: SynsetGraphConfig = DEFAULT_CONFIG) -> None:
        self._config = config
        self.synsets = wordnet.synsets
        self._singulars = {
            form: lemma for form, lemma in wordnet.irregular_forms if form.pos == "n"
        }
        self.senses: dict[Word, list[tuple[int, Sense]]] = {}
        """The synset index and sense of each word, excluding instances such as people."""
        for index, synset in enumerate(self.synsets):
            if INSTANCE_OF not in synset.pointers:
                for sense in synset.senses:
                    self.senses.setdefault(sense.word, []).append((index, sense))

    @cached_property
    def capitalized_words(self) -> set[Word]:
        """The words that are capitalized in every sense, such as `Irish` and `Monday`."""
        return {
            word
            for word, senses in self.senses.items()
            if not any(sense.spelling.islower() for _, sense in senses)
        }

    def find_attested_synsets(self, lemmas: Collection[str]) -> list[int]:
        """Return the indexes of the synsets with a verb, a tagged sense or one of `lemmas`.

        If `lemmas` is empty, return every synset. Instances are always excluded.
        """

        def is_attested(sense: Sense) -> bool:
            is_in_lemmas = sense.spelling.islower() and sense.word.lemma in lemmas
            return is_in_lemmas or sense.tag_count > 0 or sense.word.pos == "v"

        return [
            index
            for index, synset in enumerate(self.synsets)
            if INSTANCE_OF not in synset.pointers
            and (not lemmas or any(map(is_attested, synset.senses)))
        ]

    def compute_sense_priors(self, word: Word) -> dict[int, float]:
        """Return P(synset | `word`) by synset index, from SemCor counts and sense ranks."""
        config = self._config
        weights = {}
        for index, sense in self.senses.get(word, ()):
            count = sense.tag_count + config.rank_pseudocount / sense.rank
            case_weight = 1 if sense.spelling.islower() else config.capitalized_sense_weight
            weights[index] = count**config.sense_count_exponent * case_weight
        total = sum(weights.values())
        return {index: weight / total for index, weight in weights.items()}

    def find_spelling_variants(self, word: Word) -> list[Word]:
        """Return the singular of `word`, if irregular, and its similarly spelled synonyms.

        A synonym qualifies only if it has no sense that `word` lacks.
        """
        synset_indexes = {index for index, _ in self.senses.get(word, ())}
        synonyms = {sense.word for index in synset_indexes for sense in self.synsets[index].senses}
        singular = [Word(self._singulars[word], "n")] if word in self._singulars else []
        return singular + [
            other
            for other in synonyms
            if have_similar_spelling(word.lemma, other.lemma)
            and synset_indexes.issuperset(index for index, _ in self.senses[other])
        ]

    def infer_senses(self, word: Word) -> dict[int, float]:
        """Return sense priors for an out-of-vocabulary `word`, from its variants or its parts."""
        lemmas = generate_spacing_variants(word.lemma)
        fallbacks = [[Word(lemma, word.pos) for lemma in lemmas] + [*generate_base_forms(word)]]
        for variants in lemmas, split_lemma(word):
            any_pos_words = [
                Word(lemma, pos) for lemma in variants for pos in ("n", "v", "a", "adv")
            ]
            fallbacks += [
                any_pos_words,
                [base for other in any_pos_words for base in generate_base_forms(other)],
            ]
        for related_words in fallbacks:
            weights: dict[int, float] = defaultdict(float)
            for other in dict.fromkeys(related_words):
                for index, prior in self.compute_sense_priors(other).items():
                    pos_weight = self._config.same_pos_weight if other.pos == word.pos else 1
                    weights[index] += prior * pos_weight
            if total := sum(weights.values()):
                return {index: weight / total for index, weight in weights.items()}
        return {}

    @cached_property
    def adjacency_matrices(self) -> dict[str, SparseMatrix]:
        """The adjacency matrix (n_synsets, n_synsets) of each relation."""
        shape = (len(self.synsets), len(self.synsets))
        relations = {
            symbol: relation for relation, symbols in POINTER_SYMBOLS.items() for symbol in symbols
        }
        sources: dict[str, list[int]] = {relation: [] for relation in POINTER_SYMBOLS}
        targets: dict[str, list[int]] = {relation: [] for relation in POINTER_SYMBOLS}
        for index, synset in enumerate(self.synsets):
            for symbol, target_indexes in synset.pointers.items():
                if relation := relations.get(symbol):
                    sources[relation].extend([index] * len(target_indexes))
                    targets[relation].extend(target_indexes)

        matrices = {}
        for relation in POINTER_SYMBOLS:
            adjacency = build_from_entries(sources[relation], targets[relation], 1, shape)
            if relation not in _DIRECTED_RELATIONS:
                adjacency = (adjacency + adjacency.T).sign().tocsr()
            matrices[relation] = adjacency
        return matrices

    @cached_property
    def transition_matrix(self) -> SparseMatrix:
        """The sum (n_synsets, n_synsets) of all relations, weighted and damped by out-degree."""
        weights = dict(self._config.relation_weights)
        exponent = self._config.degree_exponent
        return sum(
            scale_rows(links, weights[relation] / np.maximum(links.sum(axis=1), 1) ** exponent)
            for relation, links in self.adjacency_matrices.items()
        )

    @cached_property
    def neighborhoods(self) -> SparseMatrix:
        """A unit row (n_synsets, n_synsets) over the synsets within three steps of each."""
        config = self._config
        identity = sparse.eye_array(len(self.synsets), dtype=np.float32, format="csr")
        two_steps = prune_below(
            self.transition_matrix @ self.transition_matrix, config.min_two_step_weight
        )
        strong_steps = prune_below(self.transition_matrix, config.min_three_step_weight)
        three_steps = prune_below(two_steps @ strong_steps, config.min_three_step_weight)
        return normalize_l2(
            identity
            + self.transition_matrix
            + config.two_step_decay * two_steps
            + config.three_step_decay * three_steps
        )

    @cached_property
    def ancestors(self) -> SparseMatrix:
        """The transitive hypernyms (n_synsets, n_synsets), with weights that decay by depth."""
        total = step = self.adjacency_matrices["hypernym"]
        for _ in range(self._config.max_ancestor_depth - 1):
            step = self._config.ancestor_decay * (step @ self.adjacency_matrices["hypernym"])
            total = total + step
        return total

    @cached_property
    def topics(self) -> SparseMatrix:
        """The one-hot lexicographer file (n_synsets, n_topics) of each synset."""
        return build_count_matrix([synset.topic] for synset in self.synsets)[0]

    @cached_property
    def context_matrix(self) -> SparseMatrix:
        """The weight (n_synsets, n_synsets) of each neighbor in a synset's representation."""
        return self._config.context_weight * normalize_l1(
            self.transition_matrix, self._config.context_smoothing
        )
