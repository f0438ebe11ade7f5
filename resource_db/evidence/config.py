"""The parameters of sentence scoring and of coverage counting."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ContextConfig:
    """Parameters of a context vector. Cached background distributions depend on them.

    Attributes:
        window_size: The number of tokens on each side of the target.
        topic_decay: The factor per token of distance in the two-sided window.
        side_decay: The factor per token of distance in the left and the right window.
        left_neighbor_weights: The weights of the tokens before the target, nearest last.
        right_neighbor_weights: The weights of the tokens after the target, nearest first.
        suffix_weight: The weight of the target's inflectional suffix.
        hash_bucket_count: The number of hashed features for neighbors and suffixes.
        hash_prefix_length: Without a space, a token is hashed on this many characters.
        centering_word_count: The mean of this many frequent words is subtracted from vectors.
    """

    window_size: int = 12
    topic_decay: float = 0.9
    side_decay: float = 0.6
    left_neighbor_weights: tuple[float, ...] = (0.25, 0.5)
    right_neighbor_weights: tuple[float, ...] = (0.6, 0.35, 0.25)
    suffix_weight: float = 0.4
    hash_bucket_count: int = 256
    hash_prefix_length: int = 5
    centering_word_count: int = 3000


@dataclass(frozen=True)
class DiscriminantConfig:
    """Parameters of a frame's linear discriminant.

    Attributes:
        shrinkage: The ridge added to the covariance, as a multiple of the mean variance.
        min_variance: The lower bound on the mean variance, for a corpus of a few sentences.
        same_word_weight: The weight of an annotation of the query word.
        other_pos_weight: The weight of an annotation with another part of speech.
        topic_weight: The weight of the embedding of the frame's LUs and definition.
        pseudo_count: The number of background uses added to the frame's annotations.
        rival_weight: The weight of the competing frames' scores.
    """

    shrinkage: float = 5.0
    min_variance: float = 1e-3
    same_word_weight: float = 10.0
    other_pos_weight: float = 0.5
    topic_weight: float = 0.15
    pseudo_count: float = 10.0
    rival_weight: float = 0.8


@dataclass(frozen=True)
class PenaltyConfig:
    """Penalties on a sentence's score that do not depend on the frame.

    Attributes:
        min_tokens: The shortest sentence without a length penalty.
        max_tokens: The longest sentence without a length penalty.
        length_weight: The weight of the log ratio by which the length is out of range.
        max_symbol_fraction: The fraction of non-words and acronyms that is not penalized.
        symbol_weight: The weight of the fraction above that.
        fragment_weight: The penalty for a lower-case start, and for no final punctuation.
        proper_name_weight: The penalty for a target that seems to be a name.
        pos_smoothing: The pseudo-count in estimating a form's part of speech.
        max_pos_penalty: The upper bound on the penalty for an unlikely part of speech.
    """

    min_tokens: int = 8
    max_tokens: int = 28
    length_weight: float = 2.0
    max_symbol_fraction: float = 0.25
    symbol_weight: float = 4.0
    fragment_weight: float = 0.4
    proper_name_weight: float = 1.0
    pos_smoothing: float = 0.5
    max_pos_penalty: float = 3.0


@dataclass(frozen=True)
class SamplingConfig:
    """How much data is read to score sentences.

    Attributes:
        max_uses_per_frame: The number of annotations sampled from a frame.
        max_uses_per_word: The number of annotations sampled from the query word's LU.
        background_sentence_count: The number of sentences sampled for the background.
        background_stride: Every n-th eligible token of those is a background use.
        min_background_word_length: The length from which a word is eligible, in characters.
        topic_candidate_count: The candidates added to the topic of a non-English frame.
        min_sentence_count: The number of a word's sentences that are scored at least.
        sentences_per_result: The number of sentences that are scored per requested one.
        max_rivals: The number of competing frames.
        min_rival_probability: The probability from which a predicted frame competes.
    """

    max_uses_per_frame: int = 120
    max_uses_per_word: int = 100
    background_sentence_count: int = 6000
    background_stride: int = 10
    min_background_word_length: int = 4
    topic_candidate_count: int = 20
    min_sentence_count: int = 200
    sentences_per_result: int = 10
    max_rivals: int = 5
    min_rival_probability: float = 0.15


@dataclass(frozen=True)
class CoverageConfig:
    """Thresholds that separate content words from function words, names and abbreviations.

    Attributes:
        max_function_word_length: Without a stop list, a function word is at most this long.
        min_function_word_fraction: It makes up at least this fraction of the untagged tokens.
        min_function_word_count: It occurs at least this often.
        min_common_word_probability: An untagged lemma below this probability is a name.
        min_article_fraction: A short unknown word, such as `app`, is a noun if this fraction of
            its tokens follow an article.
    """

    max_function_word_length: int = 4
    min_function_word_fraction: float = 0.001
    min_function_word_count: int = 30
    min_common_word_probability: float = 0.2
    min_article_fraction: float = 0.2


@dataclass(frozen=True)
class UseSamplingConfig:
    """How much data is read to judge words by their uses. Cached scores depend on it.

    Attributes:
        max_uses_per_frame: The number of annotations that a frame's profile is fitted on.
        background_use_count: The number of annotations sampled for the profiles' background.
        max_uses_per_word: The number of a word's uses that are sampled from a corpus.
        sentence_count: The number of sentences that illustrate a missing sense.
        min_sense_uses: The number of uses from which a word is checked for a missing sense.
    """

    max_uses_per_frame: int = 60
    background_use_count: int = 12_000
    max_uses_per_word: int = 20
    sentence_count: int = 3
    min_sense_uses: int = 5


@dataclass(frozen=True)
class ScorerWeights:
    """Weights that turn a scorer's output into log-likelihood ratios of a frame against none.

    The annotator's are set by hand. The others are fitted together with `CombinationWeights`.

    Attributes:
        context_weight: The weight of a context's z-score along a frame's discriminant.
        context_threshold: The z-score at which the ratio is 1.
        topic_weight: The weight of a definition's cosine to the frame's LUs and definition.
        definition_weight: The weight of its cosine to the nearest definition of the frame's LUs.
        definition_threshold: The weighted sum at which the ratio is 1.
        annotator_weight: The weight of the annotator's log probability.
        annotator_threshold: The annotator's probability at which the ratio is 1.
        annotator_smoothing: Added to that probability, which bounds the evidence against a frame.
    """

    context_weight: float = 0.6
    context_threshold: float = 1.0
    topic_weight: float = 4.1
    definition_weight: float = 6.0
    definition_threshold: float = 3.8
    annotator_weight: float = 0.6
    annotator_threshold: float = 0.02
    annotator_smoothing: float = 1e-4


@dataclass(frozen=True)
class CombinationWeights:
    """Weights of the softmax over all frames and no frame, fitted as `docs/uses.md` describes.

    Attributes:
        ranker: The weight of the ranker's log probability.
        base_rate: The weight of a frame's share of all LUs, added to the ranker's probability.
        no_frame: The weight of the log probability that none of the ranker's frames is right.
        no_frame_bias: The bias of no frame.
        lu_bias: The log of the prior mass that an LU's own frames share.
        lu_no_frame_bias: The logit of no frame for an LU.
        unranked_evidence: The weight of the evidence for a word that the ranker does not know.
        unranked_no_frame_bias: The logit of no frame for such a word.
        pooling_exponent: The mean evidence of n uses is multiplied by n to this power.
    """

    ranker: float = 0.95
    base_rate: float = 0.16
    no_frame: float = 0.44
    no_frame_bias: float = 0.2
    lu_bias: float = 1.8
    lu_no_frame_bias: float = -0.7
    unranked_evidence: float = 1.8
    unranked_no_frame_bias: float = -1.7
    pooling_exponent: float = 0.4


MIN_MISSING_SENSE_PROBABILITY = 0.5

CONTEXT = ContextConfig()
DISCRIMINANT = DiscriminantConfig()
PENALTIES = PenaltyConfig()
SAMPLING = SamplingConfig()
COVERAGE = CoverageConfig()
USE_SAMPLING = UseSamplingConfig()
SCORERS = ScorerWeights()
COMBINATION = CombinationWeights()
