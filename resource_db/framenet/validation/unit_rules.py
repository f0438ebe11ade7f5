"""The rules for the LUs of one frame."""

from collections.abc import Iterator, Sequence

from ...text.inflections import is_lemma
from ...text.lemmatizer import lemmatize
from ...text.spelling_variants import get_spelling_key
from ...text.words import Word, is_english
from ..entries import get_sense_label
from ..records import LexicalUnit
from .records import ERROR, WARNING, Rule, Violation


def check_completeness(unit: LexicalUnit, has_sentences: bool) -> Iterator[Violation]:
    """Yield a violation if `unit` has no definition, and one unless it `has_sentences`."""
    if not unit.definition.strip():
        yield Violation(WARNING, Rule.NO_DEFINITION, "The LU has no definition.")
    if not has_sentences:
        yield Violation(WARNING, Rule.NO_SENTENCES, "The LU has no annotated sentence.")


def check_names(
    units: Sequence[LexicalUnit], language: str
) -> Iterator[tuple[LexicalUnit, Violation]]:
    """Yield those of a frame's `units` that are inflected, or that duplicate an earlier one."""
    words = [unit.word for unit in units]
    first_units: dict[tuple[Word, str], LexicalUnit] = {}
    for unit, word in zip(units, words, strict=True):
        key = get_spelling_key(word) if is_english(language) else word
        first_unit = first_units.setdefault((key, get_sense_label(unit.name)), unit)
        if first_unit is not unit:
            severity = ERROR if first_unit.word == word else WARNING
            message = f"The frame already has {first_unit.name}."
            yield unit, Violation(severity, Rule.DUPLICATE_LU, message)
        if base := _find_base_form(word, words, language):
            message = f"'{word.lemma}' looks like an inflected form of {base}."
            yield unit, Violation(WARNING, Rule.INFLECTED_LU, message)


def _find_base_form(word: Word, frame_words: Sequence[Word], language: str) -> Word | None:
    """Return the word of which `word` is an inflection, or None."""
    base = Word(lemmatize(word.lemma, word.pos, language), word.pos)
    if base == word:
        return None
    if base in frame_words:
        return base
    # Other languages' dictionaries have no parts of speech, so they take nouns for verb forms.
    return base if is_english(language) and not is_lemma(word.lemma, word.pos) else None
