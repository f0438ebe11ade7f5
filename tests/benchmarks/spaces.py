"""Corpora, spaces and vector files, beside gensim on the same tokens and cores."""

import shutil
from contextlib import closing
from functools import partial
from itertools import pairwise

import numpy as np
from loky import cpu_count

import resource_db
from resource_db.db import resources
from resource_db.db.engine import Store
from resource_db.spaces.building.pipeline import load_joined_corpus
from tests.benchmarks.harness import Timing
from tests.samples.corpus import write_generated

PAPER_DOCUMENTS = 230_000
WORD2VEC = """
from gensim.models import Word2Vec
model = Word2Vec(corpus_file="sentences.txt", sg={sg}, min_count=3, workers={cores})
model.wv.save_word2vec_format("{name}.bin", binary=True)
"""
LSI = """
from gensim.corpora import Dictionary
from gensim.models import LsiModel, TfidfModel
documents = [line.split() for line in open("documents.txt", encoding="utf-8")]
words = Dictionary(documents)
words.filter_extremes(no_below=3, no_above=1, keep_n=None)
bags = [words.doc2bow(document) for document in documents]
LsiModel(TfidfModel(bags)[bags], num_topics={dims}, id2word=words).save("lsi")
"""
VECTORS = "from gensim.models import KeyedVectors\n"
LOAD = VECTORS + 'vectors = KeyedVectors.load_word2vec_format("{}")\n'
MOST_SIMILAR = VECTORS + 'print(KeyedVectors.load("saved").most_similar("w7", topn=20))'
COMMANDS = [
    "neighbors kill.v --space quickstart-words",
    "similarity kill.v murder.v",
    "space nearest Killing",
    "space outliers Killing",
    "space sentence Assassins",
    "space cohesion",
    "space map Killing Giving --plot map.png",
    "evaluate frameness --corpus brown",
]


def run_benchmarks(bench, documents=PAPER_DOCUMENTS):
    """`documents` is the size of the largest generated corpus."""
    copy_path = shutil.copy(bench.db, bench.temp_directory / "spaces.db")
    _time_word_space(bench, copy_path, ["brown", "reuters"])
    _time_document_space(bench, copy_path, ["brown", "reuters"])
    _time_vector_files(bench)
    _time_queries(bench, copy_path)
    _time_generated_corpora(bench, documents // 1000, documents // 100)
    if bench.large:
        with resource_db.open(copy_path) as db:
            _time_word_space(
                bench, copy_path, [item.name for item in db.info() if item.kind == "corpus"]
            )
        bench.print_row(
            "`evaluate frameness --paper`", bench.time_command("evaluate", "frameness", "--paper")
        )
        _time_generated_corpora(bench, documents // 10, documents, engines=["SQLite"])
    copy_path.unlink()


def _write_tokens(bench, db, corpora):
    """Write the corpora's lemmas for gensim, a sentence and a document a line. Returns how many."""
    with closing(Store(str(db))) as store:
        corpus = load_joined_corpus(
            store, [resources.get_resource(store, name) for name in corpora]
        )
    lemmas = np.array([item.lemma.replace(" ", "_") for item in corpus.types], object)
    tokens, document_changes = (
        lemmas[corpus.tokens].tolist(),
        np.diff(corpus.documents, prepend=-1, append=-1),
    )
    for name, starts in (
        ("sentences", corpus.starts),
        ("documents", corpus.starts[document_changes != 0]),
    ):
        lines = (" ".join(tokens[start:end]) for start, end in pairwise(starts.tolist()))
        (bench.temp_directory / f"{name}.txt").write_text("\n".join(lines), encoding="utf-8")
    return len(tokens)


def _time_build(bench, db, name, corpora, *options):
    corpus_options = (f"--corpus={corpus}" for corpus in corpora)
    return bench.time_command("space", "build", name, *corpus_options, *options, "--force", db=db)


def _compute_aroc(db, space):
    with resource_db.open(db) as database:
        return database.evaluate_frameness(space, "brown").results[0].aroc


def _time_word_space(bench, db, corpora):
    tokens = _write_tokens(bench, db, corpora)
    timing = _time_build(bench, db, "words", corpora)
    label = f"Word space, {tokens / 1e6:.1f}M tokens (AROC {_compute_aroc(db, 'words'):.3f})"
    for sg, model in (1, "skip-gram"), (0, "CBOW"):
        name = f"{model}-{tokens}"
        peer = bench.time_gensim(WORD2VEC.format(sg=sg, cores=cpu_count(), name=name))
        bench.time_command("import", "vectors", f"{name}.bin", db=db)
        bench.print_row(
            label, timing, f"word2vec, {model} (AROC {_compute_aroc(db, name):.3f})", peer, 10
        )


def _time_document_space(bench, db, corpora):
    tokens = _write_tokens(bench, db, corpora)
    timing = _time_build(bench, db, "documents", corpora, "--kind", "document", "--dims", 200)
    peer = bench.time_gensim(LSI.format(dims=200))
    bench.print_row(f"Document space, {tokens / 1e6:.1f}M tokens", timing, "LsiModel", peer, 2)


def _write_vectors(path, count):
    """With five decimals, as GloVe's and fastText's files have about."""
    generator = np.random.default_rng(0)
    numbers = np.array([f"{number:.5f}" for number in generator.normal(0, 0.3, 50_000)], object)
    with path.open("w", encoding="utf-8") as stream:
        print(count, 300, file=stream)
        for index in range(count):
            print(f"w{index}", " ".join(numbers[generator.integers(50_000, size=300)]), file=stream)


def _create_database(bench, engine, name):
    db = (
        bench.temp_directory / f"{name}.db"
        if engine == "SQLite"
        else bench.server.create_database()
    )
    resource_db.open(db, create=True).close()
    return db


def _time_vector_files(bench):
    for count, min_speedup in (10_000, None), (100_000, 3):
        _write_vectors(bench.temp_directory / "vectors.txt", count)
        peer = bench.time_gensim(LOAD.format("vectors.txt") + 'vectors.save("saved")')
        db = _create_database(bench, "SQLite", f"vectors{count}")
        timing = bench.time_command("import", "vectors", "vectors.txt", db=db)
        bench.print_row(
            f"`import vectors`, {count:,} x 300", timing, "gensim's loader", peer, min_speedup
        )
    postgresql_url = _create_database(bench, "PostgreSQL", "")
    postgresql_timing = bench.time_command("import", "vectors", "vectors.txt", db=postgresql_url)
    bench.print_row(
        "`import vectors`, 100,000 x 300, PostgreSQL", postgresql_timing, "gensim's loader", peer
    )
    peer = bench.time_gensim(MOST_SIMILAR, runs=3)
    for engine, location, min_speedup in ("SQLite", db, 2), ("PostgreSQL", postgresql_url, None):
        timing = bench.time_command("neighbors", "w7", "--space", "vectors", db=location, runs=5)
        bench.print_row(
            f"`neighbors --space`, {engine}", timing, "gensim's `most_similar`", peer, min_speedup
        )
    for name in "out.bin", "out.txt":
        bench.print_row(
            f"`export vectors {name}`", bench.time_command("export", "vectors", name, db=db)
        )


def _time_queries(bench, copy_path):
    for command in COMMANDS:
        runs = 3 if command in COMMANDS[:2] else 1
        bench.print_row(f"`{command}`", bench.time_command(*command.split(), runs=runs))
    with resource_db.open(bench.db) as db:
        units = [lu for (lu,) in db.sql("SELECT lu FROM lexical_units ORDER BY lu").rows]
    for count in 10_000, 100_000:
        pairs = np.random.default_rng(0).choice(units, (count, 2))
        rows = "\n".join(map("\t".join, [("word1", "word2"), *pairs]))
        (bench.temp_directory / "pairs.tsv").write_text(rows, encoding="utf-8")
        timing = bench.time_command("similarity", "--input", "pairs.tsv", "--format", "csv")
        bench.print_row(f"`similarity` of {count:,} pairs", timing)
    for command in [
        "space combine both words documents",
        "space thesaurus derived --space words",
        "export thesaurus derived --thesaurus derived",
    ]:
        bench.print_row(f"`{command}`", bench.time_command(*command.split(), db=copy_path))
    for engine, location in ("SQLite", bench.db), ("PostgreSQL", bench.postgresql_db):
        with resource_db.open(location) as db:
            for name, call in {
                "neighbors": partial(db.neighbors, "kill.v", limit=20, space="quickstart-words"),
                "similarity": partial(db.similarity, "kill.v", "murder.v"),
                "nearest_frames": partial(db.nearest_frames, "Killing"),
            }.items():
                bench.print_row(f"`db.{name}(...)`, {engine}", bench.time_call(call))


def _time_generated_corpora(bench, *sizes, engines=("SQLite", "PostgreSQL")):
    """Import and build at two sizes, between which the time should grow linearly."""
    linear_estimates = {}
    for documents in sizes:
        text = bench.temp_directory / "generated.txt"
        words = write_generated(text, documents)
        for engine in engines:
            db = _create_database(bench, engine, f"generated{documents}")
            commands = ["import corpus generated.txt", "space build words"]
            commands += ["space build documents --kind document"] * (engine == "SQLite")
            for command in commands:
                timing = bench.time_command(*command.split(), db=db)
                linear = linear_estimates.get((engine, command))
                label = f"`{command}`, {words / 1e6:,.1f}M words, {engine}"
                bench.print_row(
                    label, timing, "linear growth" if linear else "", linear, max_ratio=1.25
                )
                linear_estimates[engine, command] = Timing(timing.seconds * sizes[1] / sizes[0])
        text.unlink()
