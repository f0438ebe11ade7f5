"""English word classes that decide whether a word is an exemplar's filler, in every source."""

import re

from .inflections import get_lemmas_by_pos, is_lemma
from .lemmatizer import is_english_word


def parse_word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


# These denote an amount or a kind, and are never a filler themselves.
QUANTITY_NOUNS = parse_word_set(
    """
    number lot couple kind sort type dozen hundred thousand million billion majority minority rest
    half third quarter cent percent pct percentage proportion handful bit plenty amount quantity
    total bulk remainder variety deal mln bln ton tonne pound ounce gallon pint litre liter gram
    kilo mile yard inch metre meter kilometre kilometer acre worth fraction
    """
)
# `a group of soldiers` and `a piece of bread` are headed by the complement of `of`.
TRANSPARENT_NOUNS = QUANTITY_NOUNS | parse_word_set(
    """
    pair series group bunch crowd gang herd flock swarm horde pack host score set range array batch
    load heap pile stack mass piece slice lump chunk scrap strip drop pinch dash spoonful teaspoon
    tablespoon mouthful cup glass bottle mug bowl packet bundle part portion form band
    busload truckload
    """
)
# Taggers often mark these as common nouns.
PRONOUNS = parse_word_set(
    """
    i me you he him she her it we us they them one ones none other others something anything
    nothing everything someone anyone everyone somebody anybody nobody everybody myself yourself
    himself herself itself ourselves yourselves themselves another mine yours hers ours theirs
    """
)
TIME_NOUNS = parse_word_set(
    """
    time moment second minute hour day night morning afternoon evening week weekend month quarter
    year decade century period spring summer autumn winter past future today yesterday tomorrow
    tonight while
    """
)
# `in the morning` and `on purpose` are no location, and `with care` is no instrument.
ADVERBIAL_NOUNS = TIME_NOUNS | parse_word_set(
    """
    beginning end age occasion way manner fashion case fact addition order term respect regard
    response return turn part basis behalf purpose effect detail rate level pace speed price cost
    point extent sense care ease difficulty interest exception force delight joy anger fear pride
    """
)
# The subject of these is neither an agent nor a patient.
COPULAR_VERBS = parse_word_set("be seem become remain belong total consist equal tend")
# Verbs of transfer and communication. The A2 of any other verb is a goal, extent or attribute.
RECIPIENT_VERBS = parse_word_set(
    """
    give hand pass send mail email fax ship forward deliver lend loan lease rent sell pay repay owe
    offer grant award donate contribute allocate allot assign distribute issue provide supply
    furnish serve feed bequeath cede surrender submit present promise guarantee deny refuse bring
    tell say ask teach show read write explain describe report announce mention suggest recommend
    propose confess admit reveal disclose complain apologize apologise whisper shout speak talk
    """
)
# After other verbs `with` mostly marks a companion, a manner or a theme.
INSTRUMENT_VERBS = parse_word_set(
    """
    cut slice chop carve saw trim shave clip slash stab pierce prick poke prod hit strike smite beat
    whip hammer tap knock smash break crush pound grind kill slay murder shoot wound injure attack
    threaten stir whisk mix eat scoop dig scrape scratch rub wipe scrub wash clean brush sweep dry
    polish comb write draw paint sign mark tie bind fasten secure attach seal lock unlock open catch
    grab hold touch push pull lift measure weigh examine light heat burn cook fix repair build
    """
)
# After `in`, `at` or `on` most other nouns are a time, a manner or a topic.
LOCATION_NOUNS = parse_word_set(
    """
    airport alley apartment area arena attic auditorium backyard bakery balcony bank bar barn
    basement bath bathroom battlefield bay beach bed bedroom bench boat border bridge building bus
    cabin cafe cafeteria cage camp campus canyon capital car carriage casino castle cathedral cave
    cell cellar cemetery center centre chair chamber chapel church cinema circus city classroom
    clinic closet club coast college continent corner corridor cottage couch country countryside
    county court courtroom courtyard deck den desert desk district dock door doorway dormitory
    driveway earth elevator factory farm field floor forest gallery garage garden gate ground gym
    hall hallway harbor harbour highway hill home hospital hotel house hut inn island jail jungle
    kitchen lab laboratory lake land lane lawn library lobby lounge mall market meadow mine
    monastery mosque motel mountain museum neighborhood neighbourhood nest nursery ocean office
    orchard oven palace pan park parlor parlour pasture pavement place plane planet plant platform
    playground pond pool porch port pot prison province pub ranch region resort restaurant river
    road roof room salon school sea shed ship shop shore sidewalk site sky sofa square stable
    stadium stage stair station store street studio suburb supermarket swamp synagogue table tavern
    temple tent territory theater theatre tower town train tree tunnel university valley village
    ward warehouse water wilderness window wood workplace workshop world zone zoo
    """
)
_ABSTRACT_SUFFIX = re.compile(r"...(tion|sion|ness|ity|ence|ance|ism|ship)$")
_WORD = re.compile(r"[^\W\d_][^\W\d_]+(?:[-'’][^\W\d_]+)*")


def is_filler_noun(form: str, lemma: str, is_sentence_initial: bool) -> bool:
    """Return whether `form`, tagged as a common noun, is no name, quantity, pronoun or symbol.

    A capital marks a name, except on a plural or dictionary noun that starts its sentence.
    """
    if not _WORD.fullmatch(form) or lemma in QUANTITY_NOUNS or lemma in PRONOUNS:
        return False
    if form.islower():
        return True
    is_plural = form.lower() != lemma
    return is_sentence_initial and form[1:].islower() and (is_plural or is_lemma(lemma, "n"))


def is_attested_lemma(word: str, pos: str) -> bool:
    """Return whether `word` is a lemma of `pos`, or a word whose parts of speech are unlisted."""
    return is_lemma(word, pos) if get_lemmas_by_pos(word) else is_english_word(word)


def is_instrument_noun(lemma: str) -> bool:
    return lemma not in ADVERBIAL_NOUNS and not _ABSTRACT_SUFFIX.search(lemma)
