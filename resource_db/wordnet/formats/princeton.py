"""Reading Princeton WordNet's database files and the Open Multilingual Wordnet's tables."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ...errors import InputError
from ...files.streams import read_lines
from ...text.words import Word, normalize
from ..records import LEXICAL_GAP_MARKERS, Sense, Synset, WordNet

WORDNET_FILE_PATTERN = "data.noun"
OMW_FILE_PATTERN = "wn-data-*.tab"

_POS_LETTER_BY_CATEGORY = {"noun": "n", "verb": "v", "adj": "a", "adv": "r"}
_POS_BY_LETTER = {"n": "n", "v": "v", "a": "a", "s": "a", "r": "adv"}
_POS_LETTER_BY_SYNSET_TYPE = {"1": "n", "2": "v", "3": "a", "4": "r", "5": "a"}
_HEADER_PREFIX = "  "
_FIELDS_PER_POINTER = 4
_ADJECTIVE_POSITION = re.compile(r"\((a|p|ip)\)$")
_EXAMPLES_START = re.compile(r'[;:,]\s*"')
_QUOTED_TEXT = re.compile(r'"([^"]+)"')
_COPYRIGHT_NOTICE = re.compile(r"WordNet ([\d.]+) Copyright \d+ by Princeton University")
_OMW_KEY = re.compile(r"\d{8}-[nvasr]")

type _SenseIndex = dict[str, tuple[str, int, int]]
"""The key, rank and SemCor count of each sense, by its synset key and lemma."""


class SynsetLine(NamedTuple):
    """One line of a data file such as `data.noun`."""

    line_number: int
    offset: str
    topic: str
    """The number of the lexicographer file."""
    pos: str
    spellings: list[str]
    """With underscores for spaces, and without an adjective's position marker."""
    pointers: list[tuple[str, str]]
    """The symbol of each pointer, and the key of its target synset."""
    gloss: str
    """The unparsed text after `|`: the definition and the quoted examples."""


def list_wordnet_files(root: Path) -> list[Path]:
    """Return the paths of the files that `read_wordnet` reads in the directory `root`."""
    data_files = [root / f"data.{category}" for category in _POS_LETTER_BY_CATEGORY]
    exception_files = [root / f"{category}.exc" for category in _POS_LETTER_BY_CATEGORY]
    return [*data_files, *exception_files, root / "index.sense"]


def read_wordnet_licence(root: Path) -> tuple[str, str]:
    """Return the version and the licence from the header of the data files in `root`."""
    for line in read_lines(root / WORDNET_FILE_PATTERN):
        if not line.startswith(_HEADER_PREFIX):
            break
        if notice := _COPYRIGHT_NOTICE.search(line):
            return notice[1], f"{notice[0]}: the WordNet licence"
    return "", ""


def read_data_file(path: Path) -> Iterator[SynsetLine]:
    """Yield each synset of the WordNet data file at `path`."""
    for line_number, line in enumerate(read_lines(path), 1):
        if line.strip() and not line.startswith(_HEADER_PREFIX):
            try:
                yield _parse_synset_line(line, line_number)
            except (ValueError, LookupError) as error:
                raise InputError.from_location(path, "this is not a synset", line_number) from error


def _parse_synset_line(line: str, line_number: int) -> SynsetLine:
    header, gloss = line.split("|", 1)
    offset, topic, pos_letter, word_count, *fields = header.split()
    # Each word is followed by its lexical id, and the last by the number of pointers.
    words_end = 2 * int(word_count, 16)
    spellings = [_ADJECTIVE_POSITION.sub("", word) for word in fields[:words_end:2]]
    pointers_start = words_end + 1
    pointers_end = pointers_start + _FIELDS_PER_POINTER * int(fields[words_end])
    pointers = [
        (fields[index], f"{fields[index + 1]}-{fields[index + 2].replace('s', 'a')}")
        for index in range(pointers_start, pointers_end, _FIELDS_PER_POINTER)
    ]
    return SynsetLine(
        line_number=line_number,
        offset=offset,
        topic=topic,
        pos=_POS_BY_LETTER[pos_letter],
        spellings=spellings,
        pointers=pointers,
        gloss=gloss,
    )


def read_wordnet(root: Path) -> WordNet:
    """Read the Princeton WordNet in the directory `root`."""
    sense_index = _read_sense_index(root / "index.sense")
    lines: list[tuple[Path, str, SynsetLine]] = []
    for category, pos_letter in _POS_LETTER_BY_CATEGORY.items():
        path = root / f"data.{category}"
        lines += [(path, f"{line.offset}-{pos_letter}", line) for line in read_data_file(path)]
    synset_indexes = {key: index for index, (_, key, _) in enumerate(lines)}

    synsets = []
    for path, key, line in lines:
        try:
            synsets.append(_build_synset(line, key, synset_indexes, sense_index))
        except KeyError as error:
            problem = f"it refers to {error}, which is missing; is a file cut short?"
            raise InputError.from_location(path, problem, line.line_number) from error
    return WordNet(synsets, _read_irregular_forms(root))


def _read_sense_index(path: Path) -> _SenseIndex:
    sense_index = {}
    for line_number, line in enumerate(read_lines(path), 1):
        try:
            sense_key, offset, rank, count = line.split()
            lemma, _, lexical_sense = sense_key.partition("%")
            pos_letter = _POS_LETTER_BY_SYNSET_TYPE[lexical_sense[0]]
            sense_index[f"{offset}-{pos_letter} {lemma}"] = sense_key, int(rank), int(count)
        except (ValueError, LookupError) as error:
            raise InputError.from_location(path, "this is not a sense", line_number) from error
    return sense_index


def _build_synset(
    line: SynsetLine, key: str, synset_indexes: dict[str, int], sense_index: _SenseIndex
) -> Synset:
    senses: dict[Word, Sense] = {}
    for spelling in line.spellings:
        word = Word(normalize(spelling), line.pos)
        # Of two spellings that differ only in case, keep the lowercase one.
        if word not in senses or spelling.islower():
            sense_key, rank, count = sense_index[f"{key} {spelling.lower()}"]
            senses[word] = Sense(word, spelling.replace("_", " "), sense_key, rank, count)

    pointers: dict[str, list[int]] = {}
    for symbol, target_key in line.pointers:
        targets = pointers.setdefault(symbol, [])
        if (target := synset_indexes[target_key]) not in targets:
            targets.append(target)

    definition = _EXAMPLES_START.split(line.gloss, maxsplit=1)[0]
    return Synset(
        key=key,
        topic=line.topic,
        gloss=definition.strip(" ;\n"),
        examples=_QUOTED_TEXT.findall(line.gloss[len(definition) :]),
        pointers=pointers,
        senses=list(senses.values()),
    )


def _read_irregular_forms(root: Path) -> list[tuple[Word, str]]:
    irregular_forms = {
        (Word(normalize(fields[0]), _POS_BY_LETTER[pos_letter]), normalize(lemma))
        for category, pos_letter in _POS_LETTER_BY_CATEGORY.items()
        for fields in map(str.split, read_lines(root / f"{category}.exc"))
        for lemma in fields[1:]
    }
    return sorted(irregular_forms)


def read_omw_licence(path: Path) -> str:
    """Return the project's name and licence from the first line of the OMW table at `path`."""
    fields = next(read_lines(path), "").strip().split("\t")
    return f"{fields[0].lstrip('# ')}: {fields[3]}" if len(fields) > 3 else ""


def read_omw(path: Path) -> WordNet:
    """Read the OMW table at `path`: one language's words on the synsets of WordNet 3.0."""
    senses: dict[str, dict[Word, Sense]] = defaultdict(dict)
    glosses: dict[str, str] = {}
    for key, row_type, text in _read_omw_rows(path):
        word = Word(normalize(text), _POS_BY_LETTER[key[-1]])
        if row_type == "lemma" and word.lemma and word.lemma not in LEXICAL_GAP_MARKERS:
            senses[key].setdefault(word, Sense(word, text.replace("_", " ")))
        elif row_type == "def":
            glosses.setdefault(key, text)
    if not senses:
        raise InputError.from_location(path, "it has no lemmas")
    synsets = [
        Synset(
            key=key,
            topic="",
            gloss=glosses.get(key, ""),
            examples=[],
            pointers={},
            senses=list(members.values()),
        )
        for key, members in sorted(senses.items())
    ]
    return WordNet(synsets)


def _read_omw_rows(path: Path) -> Iterator[tuple[str, str, str]]:
    """Yield the synset key, the type (such as `lemma` or `def`) and the text of each row."""
    for line_number, line in enumerate(read_lines(path), 1):
        if not line.strip() or line.startswith("#"):
            continue
        key, *fields = line.rstrip("\n").split("\t")
        if len(fields) < 2 or not _OMW_KEY.fullmatch(key):
            problem = "expected a synset, `lemma` and a word, separated by tabs"
            raise InputError.from_location(path, problem, line_number)
        # Some tables add the English definitions that theirs translate.
        if fields[0] != "eng:def":
            yield key.replace("s", "a"), fields[0].rpartition(":")[2], fields[-1].strip()
