"""Building and combining spaces."""

import math
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse, stats

import resource_db
from resource_db import Reporter, UsageError
from resource_db.bootstrap.steps import set_up_spaces
from resource_db.corpora.encoding import build_corpus
from resource_db.corpora.records import CorpusSentence
from resource_db.corpora.token_index import TokenIndex
from resource_db.ml import svd
from resource_db.ml.arrays import compute_row_norms, normalize_l2
from resource_db.spaces.building import contexts
from resource_db.spaces.building.embedding import count_contexts, smooth_and_center
from resource_db.spaces.building.weighting import apply_weighting, compute_log_likelihood
from resource_db.spaces.records import AssociationMeasure, SpaceConfig
from resource_db.text.words import Word

COUNTS = np.float32([[4, 1, 0], [1, 2, 2]])
VECTORS_QUERY = "SELECT spelling, components FROM vectors WHERE resource = '{}' ORDER BY position"


def compute_weights(measure):
    matrix = sparse.csr_array(COUNTS)
    apply_weighting([matrix], [np.ones(2, bool)], measure)
    return matrix.toarray()


def separates_topics(db, space):
    pairs = [("kill.v", "murder.v"), ("deer", "sheep"), ("kill.v", "donate.v"), ("deer", "coin")]
    cosines = [pair.similarity for pair in db.similarities(pairs, space)]
    return min(cosines[:2]) > max(cosines[2:]) + 0.1


def test_association_measures_match_their_formulas():
    assert compute_weights(AssociationMeasure.prob)[0] == pytest.approx([0.8, 0.2, 0])
    assert compute_weights(AssociationMeasure.pmi)[0] == pytest.approx(
        [math.log(8 / 5), math.log(2 / 3), 0]
    )
    assert compute_weights(AssociationMeasure.cpmi)[1, 2] == pytest.approx(
        math.log(2) * (2 / 3) * (2 / 3)
    )
    smoothed = 5**0.75 / (5**0.75 + 3**0.75 + 2**0.75)
    assert compute_weights(AssociationMeasure.ppmi)[0] == pytest.approx(
        [math.log(0.8 / smoothed), 0, 0]
    )
    g2 = stats.chi2_contingency([[4, 1], [1, 4]], False, "log-likelihood").statistic
    assert compute_log_likelihood(*np.float32([[4], [5], [5]]), 10) == pytest.approx([g2])


@given(st.lists(st.lists(st.sampled_from("abcde"), min_size=1), min_size=1), st.integers(1, 4))
def test_window_counts_match_reference_loop(sentences, window):
    """`e` is a stop word, so it does not occupy a window position."""
    sentences = [["a", "b"], *sentences]
    index = TokenIndex(
        build_corpus([CorpusSentence("", " ".join(words)) for words in sentences], "xx")
    )
    expected = Counter()
    for words in sentences:
        for position in (position for position, word in enumerate(words) if word == "a"):
            for side in words[:position][::-1], words[position + 1 :]:
                expected.update([word for word in side if word != "e"][:window])
    config = SpaceConfig(window=window, stop_words=("e",))
    (row,) = count_contexts(index, config, [index.find_spans(Word("a"))], Reporter())
    assert sorted(row.data) == sorted(expected.values())


@pytest.mark.parametrize("shape", [(300, 40), (40, 300)])
def test_truncated_svd_matches_full_svd(shape, monkeypatch):
    monkeypatch.setattr(svd, "MAX_BATCH_VALUES", 900)
    rng = np.random.default_rng(1)
    matrix = rng.random((shape[0], 5)) @ rng.normal(size=(5, shape[1]))
    matrix = np.float32(matrix + rng.normal(0, 0.01, shape))
    actual = svd.reduce_dimensions([sparse.csr_array(half) for half in np.split(matrix, 2)], 5, 0.5)
    left, singular, _ = np.linalg.svd(matrix)
    expected = left[:, :5] * singular[:5] ** 0.5
    assert actual @ actual.T == pytest.approx(expected @ expected.T, abs=1e-3)


def test_every_space_kind_separates_topics(sqlite_db, conllu_path):
    sqlite_db.import_corpus(conllu_path)
    configs = [
        {"measure": measure, "dims": dims}
        for measure in ("ppmi", "pmi", "cpmi", "prob")
        for dims in (0, 5)
    ]
    configs += [
        {"window": 1},
        {"kind": "document", "dims": 3},
        {"kind": "document", "contexts": "sentences", "dims": 3},
        {"kind": "syntax"},
        {"kind": "syntax", "contexts": "tagged", "dims": 0},
    ]
    for config_index, config in enumerate(configs):
        sqlite_db.build_space(f"s{config_index}", **config)
        assert separates_topics(sqlite_db, f"s{config_index}"), config


def test_syntax_space_separates_subjects_from_objects(sqlite_db, conllu_path):
    sqlite_db.import_corpus(conllu_path)
    sqlite_db.build_space("syntax", kind="syntax", dims=0)
    assert sqlite_db.similarity("hunter", "deer").similarity == 0
    assert sqlite_db.similarity("hunter", "soldier").similarity > 0.9


def test_build_is_deterministic_across_engines(sqlite_db, postgresql_location, text_path):
    with resource_db.open(postgresql_location, create=True) as postgresql_db:
        for db in sqlite_db, postgresql_db:
            db.import_corpus(text_path)
            db.build_space("first", "stories", dims=8)
            db.build_space("sparse", "stories", dims=0)
        assert sqlite_db.sql(VECTORS_QUERY.format("first")) == postgresql_db.sql(
            VECTORS_QUERY.format("first")
        )
        assert sqlite_db.neighbors("king", space="sparse") == postgresql_db.neighbors(
            "king", space="sparse"
        )
    assert sqlite_db.build_space("second", dims=8).resource.details["recipe"]["dims"] == 8
    assert sqlite_db.sql(VECTORS_QUERY.format("first")) == sqlite_db.sql(
        VECTORS_QUERY.format("second")
    )
    assert not sqlite_db.build_space("first", dims=8).changed
    with pytest.raises(UsageError, match="--force"):
        sqlite_db.build_space("first", dims=4)
    assert sqlite_db.build_space("first", dims=4, force=True).resource.details["dimensions"] == 4


def test_multiword_lus_get_vectors(sqlite_db, release, text_path):
    sqlite_db.import_framenet(release)
    sqlite_db.import_corpus(text_path)
    sqlite_db.build_space("s", dims=3)
    related, unrelated = sqlite_db.similarities(
        [("give up.v", "donate.v"), ("give up.v", "kill.v")]
    )
    assert related.similarity > unrelated.similarity + 0.3


def test_stop_words_are_excluded_from_contexts(sqlite_db, write_file):
    sqlite_db.import_corpus(write_file("c.txt", "aa xx\nbb xx\naa yy\nbb zz\n"), language="xx")
    sqlite_db.build_space("all", measure="prob", dims=0)
    sqlite_db.build_space("less", measure="prob", dims=0, stop_words=write_file("stop.txt", "XX\n"))
    assert [sqlite_db.similarity("aa", "bb", space).similarity for space in ("all", "less")] == [
        0.5,
        0,
    ]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"dims": 500}, r"dims must be at most \d+, got 500"),
        ({"kind": "document", "dims": 91}, r"dims must be at most \d+, got 91"),
        ({"kind": "syntax"}, "need a parse, which stories lacks"),
        ({"kind": "syntax", "contexts": "tagged"}, "need tags, which stories lacks"),
        ({"kind": "document", "window": 3}, "does not apply"),
        ({"contexts": "sentences"}, "contexts of a word space"),
        ({"measure": "dice"}, "one of ppmi"),
        ({"window": 0}, "at least 1"),
        ({"scaling": math.nan}, "between 0 and 1, got nan"),
        ({"min_count": 10**6}, "no word occurs"),
        ({"min_context_count": 10**6}, "no word has a context"),
    ],
)
def test_invalid_config_stores_nothing(sqlite_db, text_path, settings, message):
    sqlite_db.import_corpus(text_path)
    with pytest.raises(UsageError, match=message):
        sqlite_db.build_space("s", **settings)
    assert [resource.kind for resource in sqlite_db.info()] == ["corpus"]


def test_combination_applies_weights_and_merges_vocabularies(sqlite_db, write_file):
    format_vectors = "a {}\nb {}\nc {}\nd {}\n".format
    sqlite_db.import_vectors(write_file("one.txt", format_vectors("1 0", "1 0", "-1 0", "-1 0")))
    sqlite_db.import_vectors(
        write_file("two.txt", format_vectors("0 1", "0 -1", "0 1", "0 -1") + "e 1 0\nf -1 0")
    )
    sqlite_db.combine_spaces("both", ["one", "two"], [3, 1])
    actual = sqlite_db.similarities([("a", "b"), ("a", "c"), ("e", "f")], "both")
    assert [pair.similarity for pair in actual] == pytest.approx([0.5, -0.5, -1], abs=1e-3)
    sqlite_db.import_vectors(write_file("other.txt", "x 1 0\ny 0 1"))
    for arguments, message in [
        ((["one", "one"],), "two or more different"),
        ((["one", "two"], [1]), "2 weights"),
        ((["one", "two"], [], 9), "dims must be between 1 and 4, got 9"),
        ((["one", "other"],), "too few words in common"),
    ]:
        with pytest.raises(UsageError, match=message):
            sqlite_db.combine_spaces("bad", *arguments)


def test_function_words_are_default_contexts_only_for_llr(sqlite_db, write_file):
    """`walk` and `run` share only a preposition as context."""
    sqlite_db.import_corpus(
        write_file("c.txt", "walk into\nrun into\nrely on\nwalk home\nrun fast\n")
    )
    for name, settings, is_similar in [
        ("llr", {}, True),
        ("without", {"function_words": False}, False),
        ("pmi", {"measure": "pmi"}, False),
        ("with", {"measure": "pmi", "function_words": True}, True),
    ]:
        sqlite_db.build_space(name, dims=0, **settings)
        assert (sqlite_db.similarity("walk", "run", name).similarity > 0) == is_similar, name


def test_reduced_space_is_smoothed_and_centered_unless_plain(sqlite_db, conllu_path):
    sqlite_db.import_corpus(conllu_path)
    sqlite_db.build_space("plain", dims=6, plain=True)
    sqlite_db.build_space("centered", dims=6)
    plain, centered = (sqlite_db.similarity("deer", "coin", name) for name in ("plain", "centered"))
    assert centered.similarity < min(plain.similarity, 0)
    words = [Word("bear"), Word("bear", "v"), Word("cub")]
    matrix = np.float32([[2, 0], [0, 3], [-1, 0]])
    smooth_and_center(matrix, words, np.array([True, False, True]))
    assert matrix == pytest.approx(np.array([[1, 0], [0.5**0.5] * 2, [-1, 0]]))


def test_batch_size_does_not_affect_context_counts(monkeypatch):
    index = TokenIndex(build_corpus([CorpusSentence("", "a b a c a b a a c b")], "xx"))
    occurrences = [index.find_spans(Word("a"))]
    (single_batch,) = count_contexts(index, SpaceConfig(), occurrences, Reporter())
    monkeypatch.setattr(contexts, "OCCURRENCE_BATCH_SIZE", 2)
    (many_batches,) = count_contexts(index, SpaceConfig(), occurrences, Reporter())
    assert many_batches.toarray().tolist() == single_batch.toarray().tolist() == [[14, 9, 8]]


@given(st.lists(st.integers(0, 30), min_size=3, max_size=3), st.sampled_from([1, 50, 10**6]))
def test_log_likelihood_matches_scipy_with_empty_cells(cells, neither_count):
    table = np.array([[cells[0] + 1, cells[1]], [cells[2], neither_count]])
    result = stats.chi2_contingency(table, False, "log-likelihood")
    margins = np.float32([[table[0, 0]], [table[0].sum()], [table[:, 0].sum()]])
    expected = result.statistic * (table[0, 0] > result.expected_freq[0, 0])
    assert compute_log_likelihood(*margins, float(table.sum())) == pytest.approx(
        [expected], rel=1e-3, abs=1e-3
    )


def test_quickstart_does_not_replace_user_corpus(
    sqlite_db, sqlite_store, release, text_path, tmp_path
):
    sqlite_db.import_framenet(release)
    user_corpus = sqlite_db.import_corpus(text_path, "framenet-text").resource
    set_up_spaces(sqlite_store, Reporter(), tmp_path, False)
    assert user_corpus in sqlite_db.info()


def test_normalization_preserves_the_stored_order_of_sparse_entries():
    matrix = sparse.csr_array((np.float32([3, 4]), [1, 0], [0, 2]))
    assert compute_row_norms(matrix, keep_order=True).tolist() == [5]
    normalize_l2(matrix, in_place=True)
    assert matrix.indices.tolist() == [1, 0]
    assert matrix.data == pytest.approx([0.6, 0.8])
