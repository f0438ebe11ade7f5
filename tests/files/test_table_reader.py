import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from resource_db import InputError, UsageError
from resource_db.files.streams import write_atomically
from resource_db.files.table_reader import TableRow, read_table, read_words
from resource_db.files.table_writer import save_records, write_records
from resource_db.files.xlsx import write_sheet

EXPECTED_RATINGS = [("eat", "null", 6.5), ("true", "café, noir", 2.0)]


def read_ratings(path):
    rows = read_table(path, ["verb", "noun", "rating"], aliases={"rating": ["score"]}).rows
    return [
        (row.require_text("verb"), row.require_text("noun"), row.parse_number("rating"))
        for row in rows
    ]


@pytest.fixture
def write_csv(tmp_path):
    def write_content(content):
        (tmp_path / "t.csv").write_bytes(
            content if isinstance(content, bytes) else content.encode()
        )
        return tmp_path / "t.csv"

    return write_content


@pytest.mark.parametrize(
    "text",
    [
        'verb,noun,rating\neat,null,6.5\ntrue,"café, noir",2\n',
        "\ufeffVerb;NOUN;Rating\r\neat;null;6,5\r\ntrue;café, noir;2\r\n",
        "score\tnoun\tverb\r6.5\tnull\teat\r2.0\tcafé, noir\ttrue",
        "Ratings, 2nd run\n\n verb , noun , rating ,\n\n eat , null , 6.5 ,\n,,,\n"
        'true, "café, noir",2',
        "```csv\nverb;noun;rating\neat;null;6.5\ntrue;café, noir;2\n```\n",
        "sep=;\nverb;noun;rating\neat;null;6.5\nverb;noun;rating\ntrue;café, noir;2\n",
        '"","verb","noun","rating"\n"1","eat","null",6.5\n"2","true","café, noir",2\n',
    ],
)
def test_header_and_separator_are_detected(write_csv, text):
    assert read_ratings(write_csv(text)) == EXPECTED_RATINGS


def test_workbook_title_rows_are_skipped(tmp_path):
    write_sheet(
        tmp_path / "t.xlsx", ["Ratings"], [[], ["Verb", "Noun", "Rating"], *EXPECTED_RATINGS]
    )
    assert read_ratings(tmp_path / "t.xlsx") == EXPECTED_RATINGS


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("verb,noun\neat,cake\n", "no column is headed rating"),
        ("", "no column is headed verb, noun, rating"),
        ("verb,noun,rating\n\neat,cake,high\n", "line 3: the rating 'high' is not a number"),
        ("verb,noun,rating\neat,cake,nan\n", "line 2: the rating 'nan'"),
        ("verb,noun,rating\neat,,3\n", "line 2: the noun is missing"),
        ("verb,noun,rating\neat,cake,6,5\n", "line 2: a cell has no heading"),
        ('verb,noun,rating\neat,"cake,6\neat,pie,5\n', "line 2: a quotation mark is never closed"),
        ("verb,noun,Noun,rating\n", "two columns are headed 'noun'"),
        (b"verb,noun,rating\neat,caf\xc3\xa9,3\neat,caf\xe9,3\n", "line 3: this is not UTF-8"),
        ("verb,noun,rating\n".encode("utf-16-le"), "line 1: this is not UTF-8"),
        ("verb,noun,rating\n" + "x" * 10_000_001, "line 2: the line is longer"),
    ],
    ids=range(11),
)
def test_invalid_table_error_names_the_cause(write_csv, content, cause):
    with pytest.raises(InputError, match=cause):
        read_ratings(write_csv(content))


def test_counts_with_separators(tmp_path):
    def parse_count(text):
        return TableRow(tmp_path, 2, {"count": text}).parse_integer("count")

    assert list(map(parse_count, ["12", "3.0", "1,234", "1 000", "1.000.000"])) == [
        12,
        3,
        1234,
        1000,
        10**6,
    ]
    for text, cause in {"1.000": "could be 1 or 1000", "2.5": "not a whole number"}.items():
        with pytest.raises(InputError, match=cause):
            parse_count(text)


@pytest.mark.parametrize(
    "text",
    [
        "slay.v\n\ngive up.v \r\nword.n",
        "Word\nslay.v\ngive up.v\nword.n\n",
        "My list\n\nword\nslay.v\ngive up.v\nword.n\n",
        "```\nslay.v\ngive up.v\nword.n\n```\n",
        "Lemma;POS\nslay;v\ngive up;v\nword;n\n",
    ],
)
def test_word_lists(write_csv, text):
    assert read_words(write_csv(text)) == ["slay.v", "give up.v", "word.n"]


@pytest.mark.parametrize("output_format", ["csv", "tsv", "xlsx"])
def test_formula_like_text_round_trips(tmp_path, output_format):
    texts = ["=1+1", "'=1+1", "@home", "-ish", "-1.5", "<b>", "'tis", 'a "b",\tc\nd', "007"]
    path = tmp_path / f"t.{output_format}"
    save_records(path, ["word", "n"], ({"word": text, "n": 1} for text in texts))
    assert [row.require_text("word") for row in read_table(path, ["word"]).rows] == texts


def test_formulas_are_escaped_and_numbers_are_not():
    stream = io.StringIO()
    write_records(stream, "csv", ["a", "b"], [{"a": "=1+1", "b": -2.5}])
    assert stream.getvalue() == "a,b\n'=1+1,-2.5\n"


def test_overwrite_requires_force_and_is_atomic(write_csv, tmp_path):
    path = write_csv("old")
    with pytest.raises(UsageError, match="--force"):
        save_records(path, ["a"], [])
    with pytest.raises(KeyboardInterrupt), write_atomically(path, force=True) as temporary_path:
        temporary_path.write_text("half")
        raise KeyboardInterrupt
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


@given(
    st.lists(st.sampled_from([*',;\t"\n\r\0 é1.', "verb", "noun", "rating", "verb,noun,rating\n"]))
)
def test_arbitrary_text_raises_only_input_error(tmp_path_factory, pieces):
    path = tmp_path_factory.getbasetemp() / "any.csv"
    path.write_text("".join(pieces), encoding="utf-8")
    for read in read_ratings, read_words:
        try:
            read(path)
        except InputError as error:
            assert str(path) in str(error)
