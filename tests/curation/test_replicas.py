"""Two curators' databases under any operations, exports and merges: a stateful property test."""

import shutil
from contextlib import suppress
from itertools import count

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, rule, run_state_machine_as_test

import resource_db
from resource_db import InputError, NotFoundError, UsageError
from resource_db.framenet.overlay.records import Choice
from resource_db.text.words import parse_word
from tests.samples.curation import SPECIAL_CHARACTER_TEXT, read_lexicon

REPLICAS = st.sampled_from([0, 1])
CURATORS = st.sampled_from(["first", "second", "FIRST"])
FRAMES = st.sampled_from(["Killing", "Killing", "Culling", "Thinning"])
WORDS = st.sampled_from(["slay.v", "murder.v", "slay [dragon].v"])
VERDICTS = st.sampled_from(["accept", "reject", "defer", "retract"])
FORMATS = st.sampled_from(["csv", "tsv", "xlsx", "json"])
EXAMPLES = st.sampled_from(["a [rat]Victim*{}* came", "a [rat]Killer*{}* came", "*{}*"])
DEFINITIONS = st.sampled_from([None, "", "plain", SPECIAL_CHARACTER_TEXT])


class Replicas(RuleBasedStateMachine):
    """`open_database(index)` opens an empty log; the one with index 0 is on the tested engine."""

    def __init__(self, open_database, directory):
        super().__init__()
        self.open_database, self.directory = open_database, directory
        self.databases = [open_database(0), open_database(1)]
        self.loaded_files, self.exported_logs = [], []
        self.file_numbers = count()
        self.databases[0].define_frame("Culling", "Thinning.", parent="Killing", curator="first")
        self.merge_log(source=0, output_format="json")

    def apply(self, replica, operation, curator):
        """Run `operation`. It must log one action, or nothing if it is refused."""
        db = self.databases[replica]
        last_id = db.get_state_token()
        try:
            rows = operation(db, curator)
        except UsageError, NotFoundError:
            assert db.get_state_token() == last_id
        else:
            assert len({row.action for row in rows}) <= 1

    @rule(replica=REPLICAS, curator=CURATORS, frame=FRAMES, word=WORDS, verdict=VERDICTS)
    def decide(self, replica, curator, frame, word, verdict):
        self.apply(replica, lambda db, by: db.decide([Choice(frame, word, verdict)], by), curator)

    @rule(replica=REPLICAS, curator=CURATORS, frame=FRAMES, word=WORDS, verdict=VERDICTS)
    def settle(self, replica, curator, frame, word, verdict):
        self.apply(replica, lambda db, by: db.settle(frame, word, verdict, curator=by), curator)

    @rule(
        replica=REPLICAS,
        curator=CURATORS,
        frame=FRAMES,
        word=WORDS,
        definition=DEFINITIONS,
        example=EXAMPLES,
    )
    def annotate(self, replica, curator, frame, word, definition, example):
        def accept(db, by):
            examples = [example.format(parse_word(word).lemma)]
            return db.accept(frame, word, curator=by, definition=definition, examples=examples)

        self.apply(replica, accept, curator)

    @rule(replica=REPLICAS, curator=CURATORS, word=WORDS, source=FRAMES, destination=FRAMES)
    def move(self, replica, curator, word, source, destination):
        self.apply(replica, lambda db, by: db.move(word, source, destination, curator=by), curator)

    @rule(
        replica=REPLICAS,
        curator=CURATORS,
        frame=st.sampled_from(["Culling", "Thinning"]),
        parent=FRAMES,
        elements=st.sampled_from([[], ["Killer"], ["Killer", "Victim"]]),
    )
    def define_frame(self, replica, curator, frame, parent, elements):
        def define(db, by):
            return db.define_frame(frame, f"By {by}.", elements, parent, ["cull.v"], by)

        self.apply(replica, define, curator)

    @rule(replica=REPLICAS, index=st.integers(0, 5), is_whole_action=st.booleans())
    def undo(self, replica, index, is_whole_action):
        db = self.databases[replica]
        rows = [row for row in db.history() if not row.undone and not row.undoes]
        if not rows:
            return
        row, dangling = rows[index % len(rows)], find_dangling_rows(db)
        selector = {"action": row.action} if is_whole_action else {"decision": row.id}
        self.apply(replica, lambda db, by: db.undo(curator=by, **selector), row.curator)
        assert find_dangling_rows(db) <= dangling

    @rule(replica=REPLICAS, curator=CURATORS, word=WORDS, destination=FRAMES)
    def move_and_undo(self, replica, curator, word, destination):
        db = self.databases[replica]
        expected, rows = read_lexicon(db, with_log=False), []
        with suppress(UsageError, NotFoundError):
            rows = db.move(word, "Killing", destination, curator=curator)
        if rows:
            assert len(db.undo(curator=curator)) == len(rows)
        assert read_lexicon(db, with_log=False) == expected

    @rule(
        replica=REPLICAS,
        curator=CURATORS,
        verdicts=st.dictionaries(WORDS, VERDICTS, min_size=1, max_size=2),
    )
    def load_sheet(self, replica, curator, verdicts):
        path = self.directory / f"sheet{next(self.file_numbers)}.csv"
        rows = [f"Killing,{word},{verdict},{curator}" for word, verdict in verdicts.items()]
        path.write_text("\n".join(["frame,word,verdict,curator", *rows]))
        with suppress(InputError):  # such as a rejection of the release's LU
            self.databases[replica].import_decisions(path)
            self.loaded_files.append((replica, path))

    @rule(source=REPLICAS, output_format=FORMATS)
    def merge_log(self, source, output_format):
        path = self.directory / f"log{next(self.file_numbers)}.{output_format}"
        self.databases[source].export_decisions(path, force=True)
        self.databases[1 - source].import_decisions(path)
        self.exported_logs.append(path)
        self.loaded_files += [(0, path), (1, path)]

    @rule(index=st.integers(0, 20))
    def reload_file(self, index):
        replica, path = self.loaded_files[index % len(self.loaded_files)]
        assert self.databases[replica].import_decisions(path) == []

    def teardown(self):
        """Exchange the logs, and rebuild a third database from every export, newest first."""
        try:
            self.merge_log(source=0, output_format="xlsx")
            self.merge_log(source=1, output_format="csv")
            expected = read_lexicon(self.databases[0])
            assert read_lexicon(self.databases[1]) == expected
            self.databases.append(self.open_database(2))
            for path in reversed(self.exported_logs):
                self.databases[2].import_decisions(path)
            assert read_lexicon(self.databases[2]) == expected
            for replica, path in self.loaded_files:
                if path not in self.exported_logs:
                    assert self.databases[replica].import_decisions(path) == []
        finally:
            for db in self.databases:
                db.close()


def find_dangling_rows(db):
    """Return the decisions in no frame and the labels of no element, from the public views."""
    query = """
        SELECT frame, lu FROM decisions WHERE verdict <> 'undo' AND undone = 0
            AND frame NOT IN (SELECT frame FROM frames)
        UNION SELECT frame, fe FROM fillers f WHERE added = 1 AND NOT EXISTS (
            SELECT 1 FROM frame_elements e WHERE e.frame = f.frame AND e.fe = f.fe)"""
    return set(db.sql(query).rows)


def test_replicas_converge(request, location, release, sqlite_template, tmp_path):
    database_numbers = count()

    def open_database(index):
        if index == 0 and "://" in location:
            db = resource_db.open(request.getfixturevalue("server").create_database(), create=True)
            db.import_framenet(release)
            return db
        path = tmp_path / f"replica{next(database_numbers)}.db"
        return resource_db.open(shutil.copy(sqlite_template, path))

    run_state_machine_as_test(
        lambda: Replicas(open_database, tmp_path),
        settings=settings(
            max_examples=4 if "://" in location else 10,
            stateful_step_count=40,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        ),
    )
