"""Subword tokenization, with overlapping windows for sentences that exceed the encoder's length."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import batched
from typing import Any, NamedTuple

from .records import Spans

TOKENIZER_BATCH_SIZE = 2048


class Window(NamedTuple):
    """Consecutive tokens of a sentence, between the encoder's special tokens.

    `token_ids` includes the special tokens, `prefix_length` of them at the start. The other lists
    do not: they give each token's character offsets, and whether a word starts or ends with it.
    """

    token_ids: list[int]
    prefix_length: int
    starts: list[int]
    stops: list[int]
    is_word_start: list[bool]
    is_word_end: list[bool]

    def find_tokens(self, spans: Spans) -> list[int]:
        """Return the indexes into `token_ids` of the tokens that overlap `spans`."""
        return [
            self.prefix_length + index
            for start, stop in spans
            for index in range(bisect_right(self.stops, start), bisect_left(self.starts, stop))
        ]

    def find_whole_words(self, start: int, stop: int) -> list[int]:
        """Return the tokens of a span, or none unless it is whole words within this window."""
        first, last = bisect_right(self.stops, start), bisect_left(self.starts, stop) - 1
        if first > last or start < self.starts[0] or stop > self.stops[-1]:
            return []
        is_aligned = self.is_word_start[first] and self.is_word_end[last]
        return self.find_tokens(((start, stop),)) if is_aligned else []

    def get_offsets(self, first_token: int, last_token: int) -> tuple[int, int]:
        """Return the character span from `first_token` to `last_token`, inclusive."""
        return (
            self.starts[first_token - self.prefix_length],
            self.stops[last_token - self.prefix_length],
        )


def split_windows(tokenizer: Any, texts: Sequence[str], window_size: int) -> list[list[Window]]:
    """Return each text's windows of up to `window_size` tokens, which overlap by half."""
    windows = []
    for batch in batched(texts, TOKENIZER_BATCH_SIZE):  # noqa: B911
        encodings = tokenizer(list(batch), truncation=False, verbose=False).encodings
        for text, encoding in zip(batch, encodings, strict=True):
            windows.append(_split_encoding(text, encoding, window_size))
    return windows


def select_window(windows: Sequence[Window], spans: Spans) -> int:
    """Return the index of the window that has the most context on both sides of `spans`."""
    if len(windows) == 1:
        return 0
    start, stop = spans[0][0], spans[-1][1]
    index = bisect_right(windows, start, key=lambda window: window.starts[0]) - 1
    # Windows overlap by half, so at most three contain `start`.
    nearby = range(max(index - 2, 0), max(index, 0) + 1)

    def measure_margin(index: int) -> tuple[bool, int]:
        window = windows[index]
        margin = min(start - window.starts[0], window.stops[-1] - stop)
        return bool(window.find_tokens(spans)), margin

    return max(nearby, key=measure_margin)


def _split_encoding(text: str, encoding: Any, window_size: int) -> list[Window]:
    token_ids, word_ids = encoding.ids, encoding.word_ids
    content = [index for index, word_id in enumerate(word_ids) if word_id is not None]
    if not content:
        return [Window(token_ids, len(token_ids), [], [], [], [])]
    first, end = content[0], content[-1] + 1
    prefix, suffix = token_ids[:first], token_ids[end:]
    token_ids, word_ids, offsets = (
        token_ids[first:end],
        word_ids[first:end],
        encoding.offsets[first:end],
    )
    stops = [stop for _, stop in offsets]
    # SentencePiece counts the preceding space as part of a token.
    starts = [start + (stop > start and text[start].isspace()) for start, stop in offsets]
    # It also splits words at spaces only, and leaves punctuation attached.
    boundaries = [
        word_ids[index - 1] != word_ids[index]
        or not text[max(starts[index] - 1, 0) : starts[index] + 1].isalnum()
        for index in range(1, len(starts))
    ]
    is_visible = [stop > start for start, stop in zip(starts, stops, strict=True)]
    is_word_start = list(map(min, [True, *boundaries], is_visible, strict=True))
    is_word_end = list(map(min, [*boundaries, True], is_visible, strict=True))
    size = window_size - len(prefix) - len(suffix)
    last_start = max(len(token_ids) - size, 0)
    slices = [
        slice(start, start + size) for start in [*range(0, last_start, size // 2), last_start]
    ]
    return [
        Window(
            token_ids=prefix + token_ids[part] + suffix,
            prefix_length=len(prefix),
            starts=starts[part],
            stops=stops[part],
            is_word_start=is_word_start[part],
            is_word_end=is_word_end[part],
        )
        for part in slices
    ]
