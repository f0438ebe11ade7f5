"""A draft name and definition for a group of words, and the command that defines its frame."""

import re
import shlex
import unicodedata
from collections import defaultdict
from collections.abc import Container, Sequence
from itertools import chain, count

from ...messages import Option
from ...text.words import Word
from ...wordnet.records import Synset
from ...wordnet.synset_graph import SynsetGraph

LINK_SMOOTHING = 0.1
MAX_NAME_LENGTH = 60
FALLBACK_NAME = "New_frame"
DEFAULT_ELEMENT = "Entity"
"""`new-frame` needs an FE if there is no parent to inherit from."""


def draft_definition(words: Sequence[Word], graph: SynsetGraph | None) -> str:
    """Return the gloss of the first word's sense that suits the other `words`, or list them."""
    synset = _select_sense(words[0], words[1:], graph) if graph else None
    if synset and (gloss := synset.gloss.partition(";")[0].strip().rstrip(".")):
        return f"{gloss[0].upper()}{gloss[1:]}."
    return f"The situation that these words evoke: {', '.join(word.lemma for word in words)}."


def make_unique_identifier(text: str, taken_names: Container[str]) -> str:
    """Return `text` as a valid frame name whose lower-case form is not in `taken_names`."""
    ascii_text = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    name = "_".join(re.findall("[A-Za-z]+", ascii_text[:MAX_NAME_LENGTH])).capitalize()
    name = name or FALLBACK_NAME
    candidates = chain([name], (f"{name}_{number}" for number in count(2)))
    return next(candidate for candidate in candidates if candidate.lower() not in taken_names)


def format_command(
    name: str, *, definition: str, parent: str | None, seeds: Sequence[str], release_name: str = ""
) -> str:
    """Return the `new-frame` command for a POSIX shell. An empty `release_name` is the default."""
    selector = [Option("use", shlex.quote(release_name))] if release_name else []
    options = [
        Option("parent", shlex.quote(parent)) if parent else Option("fe", DEFAULT_ELEMENT),
        Option("seeds", shlex.quote(",".join(seeds))),
        Option("definition", shlex.quote(definition)),
    ]
    return " ".join(map(str, ["framelex", *selector, "new-frame", shlex.quote(name), *options]))


def _select_sense(word: Word, other_words: Sequence[Word], graph: SynsetGraph) -> Synset | None:
    """Return the sense of `word` with the best product of its prior and links to `other_words`."""
    context: dict[int, float] = defaultdict(float)
    for other_word in other_words:
        for index, prior in graph.compute_sense_priors(other_word).items():
            for linked_index in [index, *graph.synsets[index].hypernyms]:
                context[linked_index] += prior
    priors = graph.compute_sense_priors(word)

    def score_sense(index: int) -> float:
        linked_indexes = {index}.union(*graph.synsets[index].pointers.values())
        return priors[index] * (LINK_SMOOTHING + sum(context[item] for item in linked_indexes))

    return graph.synsets[max(priors, key=score_sense)] if priors else None
