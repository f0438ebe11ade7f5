"""Reading targets from a table."""

import pytest

from resource_db import InputError
from resource_db.annotator.inputs import read_table_sentences


def read_targets(tmp_path, row):
    path = tmp_path / "targets.csv"
    path.write_text(f"sentence,start,stop\n{row}\n", encoding="utf-8")
    return [sentence.target.spans for sentence in read_table_sentences(path, [], None)]


@pytest.mark.parametrize("row", ['" She sold it.",5,9', '"  She sold it.",6,10', "She sold.,5,9"])
def test_shifted_span_is_an_error(tmp_path, row):
    with pytest.raises(InputError, match="cuts a word"):
        read_targets(tmp_path, row)


@pytest.mark.parametrize(("start", "stop"), [(0, 3), (4, 10), (6, 10), (4, 13)])
def test_word_phrase_or_part_of_a_compound_is_a_target(tmp_path, start, stop):
    assert read_targets(tmp_path, f"She resold it.,{start},{stop}") == [((start, stop),)]
