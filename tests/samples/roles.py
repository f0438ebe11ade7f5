"""Small memories, parses and propositions, and the paper's equations by brute force."""

import math
from collections import Counter

TRIPLES = [
    ("arrest", "A0", "cop", 9),
    ("arrest", "A0", "soldier", 2),
    ("arrest", "A1", "thief", 7),
    ("arrest", "A1", "cop", 1),
    ("arrest", "AM-LOC", "airport", 3),
    ("kill", "A0", "hunter", 4),
    ("kill", "A0", "soldier", 5),
    ("kill", "A1", "wolf", 6),
    ("kill", "A1", "soldier", 3),
    ("kill", "AM-MNR", "spear", 2),
    ("murder", "A0", "thief", 2),
    ("murder", "A1", "king", 3),
    ("give", "A0", "king", 2),
    ("give", "A1", "spear", 1),
    ("give", "A2", "hunter", 2),
]


def write_rows(path, header, rows):
    lines = [header, *(",".join(map(str, row)) for row in rows)]
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
    return path


def write_triples(path, triples=TRIPLES):
    return write_rows(path, "verb,role,noun,count", triples)


def write_parses(path, *sentences):
    """A word is `form/lemma/UPOS/head/relation`, then `/` and each column after the tenth."""
    blocks = []
    for sentence in sentences:
        words = [word.split("/") for word in sentence.split()]
        rows = [
            [
                str(token_number),
                form,
                lemma or form.lower(),
                upos,
                "_",
                "_",
                head,
                relation,
                "_",
                "_",
                *extra_columns,
            ]
            for token_number, (form, lemma, upos, head, relation, *extra_columns) in enumerate(
                words, 1
            )
        ]
        blocks.append("".join("\t".join(row) + "\n" for row in rows))
    path.write_text("\n".join(blocks), encoding="utf-8")
    return path


def compute_entropy(counts):
    return -sum(count / sum(counts) * math.log2(count / sum(counts)) for count in counts)


def compute_reference_gain_ratio(triples, column):
    def compute_role_entropy(subset):
        roles = Counter()
        for _, role, _, count in subset:
            roles[role] += count
        return compute_entropy(list(roles.values()))

    groups = [
        [triple for triple in triples if triple[column] == value]
        for value in {triple[column] for triple in triples}
    ]
    sizes = [sum(triple[3] for triple in group) for group in groups]
    conditional_entropy = sum(
        size * compute_role_entropy(group) for size, group in zip(sizes, groups, strict=True)
    )
    gain = compute_role_entropy(triples) - conditional_entropy / sum(sizes)
    return gain / compute_entropy(sizes) if gain > 1e-12 else 0


def score_by_brute_force(triples, entries, verb, noun, model, k, alpha, ties):
    """Equations 3 to 7, over every pair. `entries` is a thesaurus as the sample writer takes it."""

    def compute_distance(pos, query_word, other):
        entry = {word.lower(): neighbors for word, neighbors in entries[pos].items()}.get(
            query_word, {}
        )
        return (
            0
            if query_word == other
            else 1 - {word.lower(): similarity for word, similarity in entry.items()}.get(other, 0)
        )

    ratios = compute_reference_gain_ratio(triples, 0), compute_reference_gain_ratio(triples, 2)
    verb_weight, noun_weight = (ratio / sum(ratios) if sum(ratios) else 0.5 for ratio in ratios)
    distances = {
        (stored_verb, stored_noun): round(
            verb_weight * compute_distance("V", verb, stored_verb)
            + noun_weight * compute_distance("N", noun, stored_noun),
            11,
        )
        for stored_verb, _, stored_noun, _ in triples
    }
    strength, remaining_ranks = Counter(), k
    for level in sorted(set(distances.values())):
        tied = [pair for pair, distance in distances.items() if distance == level]
        rank_count = 1 if ties == "all" else len(tied)
        fraction, remaining_ranks = (
            min(max(remaining_ranks / rank_count, 0), 1),
            remaining_ranks - rank_count,
        )
        for stored_verb, role, stored_noun, count in triples:
            if (stored_verb, stored_noun) in tied:
                strength[role] += (
                    fraction * count * (1 if model == "knnf" else math.exp(-alpha * level))
                )
    total = 1 if model == "dd" else strength.total()
    return {role: value / total for role, value in strength.items()}
