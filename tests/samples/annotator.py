"""A generated FrameNet with regular syntax, and a tiny encoder with random weights."""

import random
import string
from dataclasses import replace
from itertools import count

from lxml import etree

from tests.samples import framenet

PEOPLE = ["hunter", "teacher", "banker", "soldier", "farmer", "doctor"]
ANIMALS = ["wolf", "fox", "hen", "bear"]
THINGS = ["plan", "project", "motion", "deal"]
SYNTAX = "the a was by up give kill donate arrest sell killed gave donated arrested sold ."
TEST_DOCUMENT, DEVELOPMENT_DOCUMENT = "ANC__110CYL067", "KBEval__MIT"
TRAINING_DOCUMENT = "Tales__training"

# Frame, LU, past tense, subject FE, object FE, and the objects that select this sense.
SENSES = [
    ("Killing", "kill.v", "killed", "Killer", "Victim", ANIMALS),
    ("Process_stop", "kill.v", "killed", "Agent", "Process", THINGS),
    ("Giving", "donate.v", "donated", "Donor", "Theme", ANIMALS),
    ("Arrest", "arrest.v", "arrested", "Authorities", "Suspect", PEOPLE),
]


def format_clause(sense, subject, patient, is_passive=False):
    _, _, verb, subject_fe, object_fe, _ = sense
    if is_passive:
        return (
            f"[{object_fe}.NP.Ext The/AT0 {patient}/NN1 ] was/VBD *{verb}/VVN"
            f" [{subject_fe}.PP.Dep by/PRP a/AT0 {subject}/NN1 ] ./PUN"
        )
    return (
        f"[{subject_fe}.NP.Ext The/AT0 {subject}/NN1 ] *{verb}/VVD"
        f" [{object_fe}.NP.Obj a/AT0 {patient}/NN1 ] ./PUN"
    )


def write_annotated_release(root):
    """Write a release whose exemplars repeat each sentence of its three full texts."""
    clauses = [
        (sense, format_clause(sense, subject, patient, is_passive))
        for sense in SENSES
        for subject in PEOPLE
        for patient in sense[-1]
        for is_passive in (False, True)
    ]
    random.Random(0).shuffle(clauses)
    frames = {
        sense[0]: {
            "definition": f"The {sense[3]} affects the {sense[4]}.",
            "fes": f"{sense[3]} {sense[4]} -Place",
            # The repeats differ from the full texts in letter case and in their ids.
            "lus": {sense[1]: [text.replace("The/", "THE/") for s, text in clauses if s == sense]},
        }
        for sense in SENSES
    }
    frames["Giving"]["lus"] |= {"give.v": [], "give up.v": []}
    framenet.write_release(root, frames, relations=[])
    (root / "fulltext" / "Tales__tale.xml").unlink()
    sentence_ids = count(500_000, 10)
    for name, document_clauses in [
        (TEST_DOCUMENT, clauses[:24]),
        (DEVELOPMENT_DOCUMENT, clauses[24:44]),
        (TRAINING_DOCUMENT, clauses[44:100]),
    ]:
        document = framenet.add_element(None, "fullTextAnnotation")
        for (frame_name, unit_name, *_), text in document_clauses:
            frame = etree.parse(root / "frame" / f"{frame_name}.xml").getroot()
            unit = frame.find(f"{{*}}lexUnit[@name='{unit_name}']")
            framenet.add_sentence(
                document,
                text,
                next(sentence_ids),
                luID=unit.get("ID"),
                luName=unit_name,
                frameID=frame.get("ID"),
                frameName=frame_name,
            )
        framenet.save_xml(document, root / "fulltext" / f"{name}.xml")
    return root


def write_encoder(directory):
    import transformers

    letters = string.ascii_lowercase
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *PEOPLE, *ANIMALS, *THINGS]
    tokens += [*SYNTAX.split(), *letters, *(f"##{letter}" for letter in letters)]
    vocabulary = {token: index for index, token in enumerate(dict.fromkeys(tokens))}
    transformers.set_seed(0)
    config = transformers.BertConfig(
        vocab_size=len(vocabulary),
        hidden_size=32,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=32,
        max_position_embeddings=128,
        initializer_range=0.1,
    )
    transformers.BertModel(config).save_pretrained(directory)
    transformers.BertTokenizer(vocabulary).save_pretrained(directory)
    return str(directory)


def configure_tiny_training(monkeypatch, cache_directory):
    """Raise the learning rates, which random weights need, and keep checkpoints private."""
    from resource_db.annotator import checkpoints, pipeline
    from resource_db.annotator.config import TrainingConfig

    config = replace(
        TrainingConfig(), encoder_learning_rate=4e-3, head_learning_rate=4e-3, tag_loss_weight=0.5
    )
    monkeypatch.setattr(pipeline, "TrainingConfig", lambda: config)
    monkeypatch.setattr(checkpoints, "get_cache_path", cache_directory.joinpath)
