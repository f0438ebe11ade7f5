"""The options for reading corpus files."""

from enum import StrEnum


class CorpusLayout(StrEnum):
    """The file format of a corpus."""

    text = "text"
    tagged = "tagged"
    conllu = "conllu"


class DocumentUnit(StrEnum):
    """The unit of text that counts as one document."""

    file = "file"
    paragraph = "paragraph"
    line = "line"
