"""The two readings of `The judge sentenced ...`: main clause and reduced relative."""

from ..db.engine import Store
from ..db.records import ResourceKind
from ..db.resources import find_resource
from ..framenet.records import AGENT, PATIENT, ROLES
from ..text.argument_words import parse_word_set
from ..text.words import is_english
from .memory import load_verb_linking
from .queries.exemplars import count_transitive_uses
from .records import MIN_RATING, Reading, Score, parse_lemma
from .scorers.base import Scorer
from .scorers.registry import MODEL_SPECS
from .scoring import ScoringItem, score_items

MAIN_CLAUSE = "main clause"
REDUCED_RELATIVE = "reduced relative"
MIN_ANNOTATION_COUNT = 10
# Annotators also label measures and cognates as objects: `fell a mile`, `smiled a smile`.
MAX_TRANSITIVE_FRACTION = 0.03
MAX_UNACCUSATIVE_TRANSITIVE_FRACTION = 0.15

# The irregular verbs whose two forms differ. Any other verb has one form for both.
_PAST_TENSES = parse_word_set(
    """
    arose ate awoke bade became befell began bit blew bore broke came chose did drank drew drove
    fell flew forbade foresaw forgave forgot forsook froze gave grew hid knew mistook outdid outgrew
    outran overcame overdid overran oversaw overthrew overtook ran rang rewrote rode rose sang sank
    saw shook shrank slew smote spoke sprang stank stole strode strove swam swore threw took tore
    underwent undertook undid was went were withdrew woke wore wove wrote
    """
)
_PARTICIPLES = parse_word_set(
    """
    arisen awoken beaten been befallen begun bitten blown borne broken chosen done drawn driven
    drunk eaten fallen flown forbidden foreseen forgiven forgotten forsaken frozen given gone gotten
    grown hidden known lain mistaken outdone outgrown overdone overseen overtaken overthrown proven
    rewritten ridden risen rung seen sewn shaken shown slain smitten sown spoken stolen striven sung
    swollen sworn swum taken thrown torn undergone undertaken undone withdrawn woken worn woven
    written
    """
)


def score_readings(store: Store, scorer: Scorer, noun: str, verb: str) -> list[Reading]:
    """Return both readings of `noun` followed by the inflected `verb`.

    An ungrammatical reading has preference 0 and a `reason`.
    """
    form = parse_lemma(verb, "v")
    language = scorer.memory.language
    lemma = scorer.resolve_lemma(form, "v", is_inflected=True)
    items = (ScoringItem(lemma, noun, ROLES.index(role)) for role in (AGENT, PATIENT))
    agent, patient = score_items(scorer, items)
    is_unaccusative = lemma in load_verb_linking(store, language).unaccusative
    # Such a verb may have a transitive use too: `the ice melted`, but `the cook melted butter`.
    is_patient_subject = is_unaccusative and (patient.score or 0) >= (agent.score or 0)
    scores = {MAIN_CLAUSE: patient if is_patient_subject else agent, REDUCED_RELATIVE: patient}

    exclusions = {}
    if is_english(language) and not can_be_past_tense(form):
        exclusions[MAIN_CLAUSE] = f"'{form}' is not a past tense"
    elif is_english(language) and not can_be_participle(form):
        exclusions[REDUCED_RELATIVE] = f"'{form}' is not a past participle"
    elif _is_intransitive(store, lemma, language=language, is_unaccusative=is_unaccusative):
        exclusions[REDUCED_RELATIVE] = f"'{lemma}' is intransitive, and has no passive"

    min_score = MIN_RATING if MODEL_SPECS[scorer.scoring.model].has_rating_scale else 0
    preferences = _compute_preferences(scores, set(exclusions), min_score)
    return [
        Reading(
            noun=score.noun_lemma,
            verb=score.verb_lemma,
            reading=reading,
            role=score.role,
            score=None if reading in exclusions else score.score,
            preference=preferences[reading],
            reason=exclusions.get(reading, score.reason),
        )
        for reading, score in scores.items()
    ]


def _is_intransitive(store: Store, verb: str, language: str, is_unaccusative: bool) -> bool:
    """Return whether the FrameNet annotates `verb` often enough, and rarely as transitive."""
    release = find_resource(store, ResourceKind.FRAMENET, language=language)
    if release is None or not is_english(language):
        return False
    transitive_count, annotation_count = count_transitive_uses(store, release, verb)
    max_fraction = (
        MAX_UNACCUSATIVE_TRANSITIVE_FRACTION if is_unaccusative else MAX_TRANSITIVE_FRACTION
    )
    is_attested = annotation_count >= MIN_ANNOTATION_COUNT
    return is_attested and transitive_count <= max_fraction * annotation_count


def _compute_preferences(
    scores: dict[str, Score], excluded: set[str], min_score: float
) -> dict[str, float | None]:
    """Return each reading's fraction of the scores above `min_score`, or None if undefined."""
    if excluded:
        return {reading: float(reading not in excluded) for reading in scores}
    strengths = {
        reading: max(score.score - min_score, 0)
        for reading, score in scores.items()
        if score.score is not None
    }
    total = sum(strengths.values()) if len(strengths) == len(scores) else 0
    return {reading: strengths[reading] / total if total else None for reading in scores}


def can_be_participle(form: str) -> bool:
    """Return whether the normalized `form`, such as `given up`, can be a past participle."""
    return form.partition(" ")[0] not in _PAST_TENSES


def can_be_past_tense(form: str) -> bool:
    """Return whether the normalized `form`, such as `gave up`, can be a past tense."""
    return form.partition(" ")[0] not in _PARTICIPLES
