"""Writes a made-up language that is large enough to train on.

Each frame stands for a field of words. The FrameNet has most words of each field; the wordnet, the
thesaurus and the vectors have them all, with some noise.
"""

import random
from itertools import permutations

from tests.samples.framenet import write_release
from tests.samples.thesaurus import write_thesaurus
from tests.samples.wordnet import write_wordnet

FIELD_COUNT, FIELD_SIZE, UNITS_PER_FIELD = 24, 16, 12
# Too short and too unlike for two synonyms to pass as spellings of one word.
_NAMES = ["{}a{}o{}".format(*letters) for letters in permutations("bdfgkmnpvz", 3)]
_NAMES = random.Random(0).sample(_NAMES, FIELD_COUNT * FIELD_SIZE)
FIELDS = {f"Field_{index:02}": _NAMES[index::FIELD_COUNT] for index in range(FIELD_COUNT)}
# Each frame also has the first word of the field before it, in a second sense.
UNITS = {
    frame: [*words[:UNITS_PER_FIELD], _NAMES[(index - 1) % FIELD_COUNT]]
    for index, (frame, words) in enumerate(FIELDS.items())
}


def write_framenet(root, units=UNITS, secret=()):
    """The `secret` words get sentences of their own, which tell if anything of theirs is used."""

    def make_sentences(word):
        filler = "secret" if word in secret else "thing"
        return [f"*{word}/VVD [Theme.NP.Obj the/AT0 {filler}/NN1 ]"]

    frames = {
        frame: {
            "id": 90_000 + index,
            "definition": "<def-root>A <fen>Theme</fen> changes."
            + "".join(f"<ex>It <t>{word}</t> in secret.</ex>" for word in words if word in secret)
            + "</def-root>",
            "fes": "Theme",
            "lus": {f"{word}.v": make_sentences(word) for word in words},
        }
        for index, (frame, words) in enumerate(units.items())
    }
    return write_release(root, frames, [tuple(list(frames)[:2])])


def import_sources(db, directory):
    generator, synsets, entries, lines = random.Random(1), {}, {}, []
    for frame, words in FIELDS.items():
        center = [generator.gauss(0, 1) for _ in range(12)]
        for index in range(0, FIELD_SIZE // 2):
            link = f"@{frame}0.v" if index else " ".join(f"~{frame}{n}.v" for n in range(1, 8))
            pair = " ".join(words[index :: FIELD_SIZE // 2])
            synsets[f"{frame}{index}.v"] = pair, f"to {generator.choice(words)} somehow", link
        for word in words:
            neighbors = [
                n for n in generator.sample(words, 4) + generator.sample(_NAMES, 4) if n != word
            ]
            entries[word] = {other: round(generator.uniform(0.05, 0.4), 3) for other in neighbors}
            lines.append(" ".join([word, *(f"{x + generator.gauss(0, 1):.3f}" for x in center)]))
    (directory / "vectors.txt").write_text("\n".join(lines) + "\n", encoding="utf-8")
    db.import_wordnet(write_wordnet(directory / "wordnet", synsets))
    db.import_thesaurus(write_thesaurus(directory / "thesaurus", {"V": entries}))
    db.import_vectors(directory / "vectors.txt")
