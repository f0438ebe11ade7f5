"""Writes corpora: a small one in which each sample frame's words co-occur, and large ones."""

import random
from itertools import product

import numpy as np

TOPICS = [
    ("hunter soldier wolf", "killed murdered slew", "deer king sheep", "spear knife rifle"),
    ("teacher banker aunt", "gave donated offered", "book coin gift", "ribbon smile card"),
    ("cop sheriff guard", "arrested seized detained", "thief spy burglar", "warrant rope siren"),
]
CONLLU = """\
# newdoc id = hunt
# text = The hunters gave it up.
1\tThe\tthe\tDET\tDT\t_\t2\tdet\t_\t_
2\thunters\thunter\tNOUN\tNNS\t_\t3\tnsubj\t_\t_
3\tgave\tgive\tVERB\tVBD\t_\t0\troot\t_\t_
4\tit\tit\tPRON\tPRP\t_\t3\tobj\t_\t_
5\tup\tup\tADP\tRP\t_\t3\tcompound:prt\t_\t_
6\t.\t.\tPUNCT\t.\t_\t3\tpunct\t_\t_
"""
LEMMAS = {"slew": "slay", "gave": "give", "donated": "donate", "seized": "seize"}


def generate_stories(documents=90, seed=0):
    """Yield each document's sentences, as a subject, a verb, an object and an instrument."""
    generator = random.Random(seed)
    for document_index in range(documents):
        slots = [slot.split() for slot in TOPICS[document_index % len(TOPICS)]]
        yield [[generator.choice(slot) for slot in slots] for _ in range(4)]


def write_corpus(path, documents=90, seed=0):
    """Write plain text with one document per line. Every third has the phrase `gave up`."""
    lines = [
        " ".join("The {} {} the {} with a {}.".format(*words) for words in story)
        + " A banker gave up the book." * (document_index % 3 == 1)
        for document_index, story in enumerate(generate_stories(documents, seed))
    ]
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
    return path


def write_parsed(path, documents=90):
    """Write the documents of `write_corpus` as CoNLL-U."""
    lines = []
    for document_index, story in enumerate(generate_stories(documents)):
        lines.append(f"# newdoc id = story{document_index}")
        for subject, verb, victim, instrument in story:
            rows = [
                (subject, subject, "NOUN", 2, "nsubj"),
                (verb, LEMMAS.get(verb, verb.removesuffix("ed")), "VERB", 0, "root"),
                (victim, victim, "NOUN", 2, "obj"),
                ("with", "with", "ADP", 5, "case"),
                (instrument, instrument, "NOUN", 2, "obl"),
            ]
            for token_number, (form, lemma, upos, head, relation) in enumerate(rows, 1):
                lines.append(
                    f"{token_number}\t{form}\t{lemma}\t{upos}\t_\t_\t{head}\t{relation}\t_\t_"
                )
            lines.append("")
    path.write_text("\n".join(lines), encoding="utf-8")
    return path


def write_generated(path, documents, sentences=24, length=20):
    """Write synthetic words with realistic frequencies, and return the number of tokens.

    Zipf's law holds up to rank 10,000, and then frequency falls with the square of the rank: 110
    million words have some 600,000 distinct ones. A third of a document's words belong to its
    topic. There are no phrases, so more distinct pairs co-occur than in real text.
    """
    syllables = ["".join(pair) for pair in product("bdfghjklmnprstvwz", "aeiouy")]
    words = [prefix + suffix for prefix, suffix in product(["", *syllables], syllables)]
    words = np.array(
        words + [prefix + suffix for prefix, suffix in product(syllables, words[len(syllables) :])],
        object,
    )
    generator = np.random.default_rng(0)
    with path.open("w", encoding="utf-8") as stream:
        for _ in range(documents):
            quantile = 10_000 ** -generator.uniform(0.001, 1, (sentences, length))
            ranks = (10_000 * quantile / (1 - quantile)).astype(int) - 1
            is_topical = (ranks >= 200) & (generator.random(ranks.shape) < 0.7)
            ranks += is_topical * (generator.integers(100) - ranks % 100)
            lines = map(" ".join, words[ranks % len(words)].tolist())
            stream.write(". ".join(map(str.capitalize, lines)) + ".\n")
    return documents * sentences * length
