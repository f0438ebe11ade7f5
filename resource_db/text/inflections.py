"""The English inflection dictionary: the lemmas of each form, by part of speech.

It is lemminflect's extract of the SPECIALIST Lexicon. The table is read as a file, because
importing that package also imports spaCy, where it is installed.
"""

import csv
import gzip
from collections.abc import Mapping
from functools import cache
from importlib.metadata import distribution

_TABLE_PATH = "lemminflect/resources/lemma_lu.csv.gz"
_POS_BY_CATEGORY = {"noun": "n", "verb": "v", "aux": "v", "adj": "a", "adv": "adv"}


def get_lemmas_by_pos(form: str) -> Mapping[str, list[str]]:
    """Return the lemmas of the normalised `form`, most common first. Empty if it is unlisted."""
    return _load_table().get(form, {})


def is_lemma(word: str, pos: str) -> bool:
    """Return whether the dictionary has `word` as an uninflected form of `pos`."""
    return word in get_lemmas_by_pos(word).get(pos, ())


@cache
def _load_table() -> dict[str, dict[str, list[str]]]:
    table: dict[str, dict[str, list[str]]] = {}
    path = str(distribution("lemminflect").locate_file(_TABLE_PATH))
    with gzip.open(path, "rt", encoding="utf-8") as stream:
        for form, category, lemmas in csv.reader(stream):
            # Capitalised entries are names.
            if form.islower():
                table.setdefault(form, {})[_POS_BY_CATEGORY[category]] = lemmas.lower().split("/")
    return table
