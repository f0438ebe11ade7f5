"""Predicted annotations as CoNLL, or as a full text in Berkeley's XML."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import count
from typing import TextIO

from ..files.xml_writer import format_element
from ..framenet.formats import bios
from ..framenet.formats.berkeley_sentence_writer import format_sentence
from ..framenet.formats.berkeley_writer import NAMESPACE
from ..framenet.layers import Layers, build_layers, build_tag_layers
from ..framenet.records import AnnotationSet, Lexicon, ReleaseSentence, generate_id
from ..framenet.spans import FrameAnnotation, Span
from ..text.lemmatizer import lemmatize
from ..text.pos_tags import UNKNOWN_TAG
from ..text.words import Word
from .records import PredictedAnnotation, PredictedSentence

AUTOMATIC_STATUS = "AUTO"
"""Distinguishes a prediction from a person's annotation, whose status is MANUAL."""
DOCUMENT_NAME = "framelex"


def write_conll(
    stream: TextIO, sentences: Iterable[PredictedSentence], lexicon: Lexicon, language: str
) -> None:
    """Write a block for each annotation that has a frame, as `export conll` does."""
    get_lemma = partial(lemmatize, language=language)

    def format_blocks(sentence: ReleaseSentence) -> list[str]:
        _, *annotations = sentence.annotations
        tokens = bios.find_tokens(sentence.text, annotations, is_tokenized=False)
        return [
            bios.format_bios_block(
                sentence,
                tokens,
                annotation,
                annotation.attributes["frameName"],
                annotation.attributes["luName"],
                get_lemma,
            )
            for annotation in annotations
        ]

    bios.write_blocks(stream, map(format_blocks, _convert_sentences(sentences, lexicon)))


def write_full_text(
    stream: TextIO, sentences: Iterable[PredictedSentence], lexicon: Lexicon
) -> None:
    """Write one document, like those in a release's `fulltext` directory."""
    identity = {
        "name": DOCUMENT_NAME,
        "description": DOCUMENT_NAME,
        "ID": generate_id(DOCUMENT_NAME),
    }
    corpus = format_element("corpus", identity, [format_element("document", identity)])
    stream.write('<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n')
    stream.write(f'<fullTextAnnotation xmlns="{NAMESPACE}">\n')
    stream.write(format_element("header", {}, [corpus]))
    for sentence in _convert_sentences(sentences, lexicon):
        stream.write(format_sentence(sentence, named=True))
    stream.write("</fullTextAnnotation>\n")


def _convert_sentences(
    sentences: Iterable[PredictedSentence], lexicon: Lexicon
) -> Iterator[ReleaseSentence]:
    """Yield release records. Each sentence's first annotation set marks its tokens."""
    frames = {frame.name: frame for frame in lexicon.frames}
    annotation_ids = count(1)
    document_id = str(generate_id(DOCUMENT_NAME))
    for number, predicted in enumerate(sentences, 1):
        token_set_id, annotation_sets = next(annotation_ids), []
        for annotation in predicted.annotations:
            if annotation.frame is None:
                continue
            frame, word = frames[annotation.frame], Word(annotation.lemma, annotation.pos)
            unit = next((unit for unit in frame.lexical_units if unit.word == word), None)
            attributes = {
                "luName": unit.name if unit else str(word),
                "frameID": str(frame.id),
                "frameName": frame.name,
            }
            annotation_set = AnnotationSet(
                id=next(annotation_ids),
                lu_id=unit.id if unit else generate_id(frame.name, str(word)),
                status=AUTOMATIC_STATUS,
                layers=_build_layers(annotation, {fe.name: fe.id for fe in frame.elements}),
                attributes=attributes,
            )
            annotation_sets.append(annotation_set)
        tokens = bios.find_tokens(predicted.sentence, annotation_sets, is_tokenized=False)
        token_layers = build_tag_layers((start, stop, UNKNOWN_TAG) for start, stop in tokens)
        token_set = AnnotationSet(
            id=token_set_id, lu_id=None, status="UNANN", layers=token_layers, attributes={}
        )
        yield ReleaseSentence(
            id=number,
            text=predicted.sentence,
            subcorpus=None,
            annotations=[token_set, *annotation_sets],
            attributes={
                "corpID": document_id,
                "docID": document_id,
                "sentNo": str(number),
                "paragNo": "1",
                "aPos": "0",
            },
        )


def _build_layers(annotation: PredictedAnnotation, element_ids: dict[str, int]) -> Layers:
    fillers = [
        Span(fe.fe, fe.start, fe.stop, fe.text, pt=fe.pt, gf=fe.gf) for fe in annotation.elements
    ]
    return build_layers(
        FrameAnnotation(annotation.sentence, annotation.spans, fillers), element_ids
    )
