"""`annotate`, beside `t5-small` generating the same annotations as text. Needs `--full-db`."""

from itertools import batched, islice
from statistics import mean

import resource_db

SENTENCE = "The farmer gave his old tractor away last spring."
CORPUS = "state-union"
SENTENCE_COUNT = 64
GENERATION_BATCH_SIZE = 8
LARGE_TARGET_COUNT = 100_000


def run_benchmarks(bench):
    if not bench.full_db:
        return
    with resource_db.open(bench.full_db) as db:
        sentences = list(islice(db.annotate_sentences(corpus=CORPUS), SENTENCE_COUNT))
        text = "\n\n".join(sentence.sentence for sentence in sentences)
        timing = bench.time_call(lambda: db.annotate(text), runs=3)
        peer = bench.time_call(prepare_generation(sentences), runs=1)
        bench.print_row(f"`db.annotate`, {SENTENCE_COUNT} sentences", timing, "t5-small", peer, 10)
        timing = bench.time_call(lambda: db.annotate(SENTENCE))
        bench.print_row("`db.annotate`, one sentence", timing, "`lu`", bench.lu, max_ratio=1)
    bench.print_row("`annotate TEXT`", bench.time_command("annotate", SENTENCE, db=bench.full_db))
    if bench.large:
        command = f"annotate --corpus reuters --format json --limit {LARGE_TARGET_COUNT}"
        bench.print_row(f"`{command}`", bench.time_command(*command.split(), db=bench.full_db))


def prepare_generation(sentences):
    """Return a function in which t5-small generates as many tokens as the annotations have.

    It generates greedily, in batches, and once per sentence. frame-semantic-transformer makes
    one pass per sentence and two per target, so this understates its time.
    """
    from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained("google-t5/t5-small")
    model = AutoModelForSeq2SeqLM.from_pretrained("google-t5/t5-small")
    lengths_and_texts = sorted(
        (len(tokenizer(_format_annotations(sentence))["input_ids"]), sentence.sentence)
        for sentence in sentences
    )

    def generate_annotations():
        for batch in batched(lengths_and_texts, GENERATION_BATCH_SIZE, strict=False):
            lengths, texts = zip(*batch, strict=True)
            token_count = round(mean(lengths))
            inputs = tokenizer(list(texts), padding=True, return_tensors="pt")
            model.generate(**inputs, min_new_tokens=token_count, max_new_tokens=token_count)

    return generate_annotations


def _format_annotations(sentence):
    parts = []
    for annotation in sentence.annotations:
        if annotation.frame:
            parts.append(f"{annotation.lemma} = {annotation.frame}")
            parts += [f"{element.fe} = {element.text}" for element in annotation.elements]
    return " | ".join(parts)
