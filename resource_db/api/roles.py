"""Exemplars and role scoring."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from ..roles.records import DEVELOPMENT_FRACTION, Scoring
from .base import ApiMixin, Location, to_optional_path

if TYPE_CHECKING:
    from ..db.records import Imported
    from ..roles.evaluation.records import FitResult
    from ..roles.records import Exemplar, RankedFiller, Reading, Score, ScoredFile
    from ..roles.scorers.base import Scorer


class RoleMethods(ApiMixin):
    def import_triples(
        self, path: Location, name: str | None = None, language: str = "en"
    ) -> Imported:
        """Import exemplars from the table at `path`: verb, role, noun and, optionally, count."""
        from ..files.streams import spool_pipe
        from ..roles.importers import import_triples

        with spool_pipe(Path(path)) as source:
            return import_triples(self._store, self._reporter, source, name, language)

    def import_propbank(
        self,
        path: Location,
        treebank: Location | None = None,
        name: str | None = None,
        language: str = "en",
    ) -> Imported:
        """Import exemplars from PropBank's proposition file or directory at `path`.

        `treebank` is the directory of the trees; by default, the one beside `path`.
        """
        from ..roles.importers import import_propbank

        treebank_path = to_optional_path(treebank)
        return import_propbank(
            self._store, self._reporter, Path(path), treebank_path, name, language
        )

    def import_conllu(
        self, path: Location, name: str | None = None, language: str = "en"
    ) -> Imported:
        """Import exemplars from CoNLL-U at `path`: its PropBank roles, or else its dependencies."""
        from ..files.streams import spool_pipe
        from ..roles.importers import import_conllu

        with spool_pipe(Path(path)) as source:
            return import_conllu(self._store, self._reporter, source, name, language)

    def import_parses(self, corpus: str, name: str | None = None) -> Imported:
        """Extract exemplars from the stored, parsed `corpus` into the resource `name`."""
        from ..db.resources import get_resource
        from ..roles.importers import import_parses

        return import_parses(
            self._store, self._reporter, get_resource(self._store, corpus, "corpus"), name
        )

    def import_language_models(
        self, predictor: str | None = None, judge: str | None = None
    ) -> Imported:
        """Register the two language models of `best`, each by Hugging Face name or directory.

        `predictor` is a causal model and `judge` a Flan-T5. The defaults are those of
        `quickstart(full=True)`.
        """
        from ..roles.scorers.language_model import import_language_models

        return import_language_models(self._store, self._reporter, predictor, judge)

    def exemplars(
        self,
        verb: str | None = None,
        role: str | None = None,
        noun: str | None = None,
        sources: Sequence[str] = (),
        limit: int | None = None,
        language: str | None = None,
    ) -> list[Exemplar]:
        """Return up to `limit` exemplars that match `verb`, `role` and `noun`, by descending count.

        They are pooled from `sources`; by default, from all sources in `language`.
        """
        from ..roles.memory import list_exemplars, load_memory

        memory = load_memory(self._store, language, sources)
        return list(islice(list_exemplars(memory, verb, role, noun), limit or None))

    def score(
        self,
        verb: str,
        noun: str,
        role: str | None = None,
        scoring: Scoring | None = None,
        explain: bool = False,
        frame: str | None = None,
    ) -> list[Score]:
        """Score the thematic fit of `noun` in `role` of `verb`, or in each role.

        `scoring` selects the model and its parameters. With `frame`, the roles are that frame's
        elements, best first. `explain` adds the nearest exemplars.
        """
        scores = list(self.score_pairs([(verb, noun, role)], scoring, explain, frame))
        return sorted(scores, key=lambda score: -(score.score or 0)) if frame else scores

    def score_pairs(
        self,
        pairs: Iterable[tuple[str, str] | tuple[str, str, str | None]],
        scoring: Scoring | None = None,
        explain: bool = False,
        frame: str | None = None,
    ) -> Iterator[Score]:
        """Score `pairs` of verb, noun and optional role in order, in batches. See `score`."""
        from ..roles.scoring import ScoringItem, get_role_index, score_items

        scorer = self._create_scorer(scoring, frame)
        items = (
            ScoringItem(verb, noun, get_role_index(scorer, *role)) for verb, noun, *role in pairs
        )
        return score_items(scorer, items, explain)

    def score_file(
        self,
        path: Location,
        scoring: Scoring | None = None,
        explain: bool = False,
        frame: str | None = None,
    ) -> ScoredFile:
        """Score each row of the table at `path`: verb, noun and, optionally, role. See `score`."""
        from ..roles.scoring import score_file

        return score_file(self._create_scorer(scoring, frame), self._reporter, Path(path), explain)

    def fillers(
        self,
        verb: str,
        role: str,
        scoring: Scoring | None = None,
        frame: str | None = None,
        limit: int | None = None,
    ) -> list[RankedFiller]:
        """Return the top `limit` nouns for `role` of `verb`. With `frame`, `role` is an FE."""
        from ..roles.filler_ranking import rank_fillers

        return rank_fillers(self._create_scorer(scoring, frame), verb, role)[: limit or None]

    def ambiguity(self, noun: str, verb: str, scoring: Scoring | None = None) -> list[Reading]:
        """Score the main-clause and reduced-relative readings of "The `noun` `verb`ed ..."."""
        from ..roles.ambiguity import score_readings

        return score_readings(self._store, self._create_scorer(scoring), noun, verb)

    def export_exemplars(
        self,
        path: Location,
        form: str | None = None,
        sources: Sequence[str] = (),
        language: str | None = None,
        force: bool = False,
    ) -> int:
        """Write the exemplars of `sources` to `path`, and return their number.

        `form` is csv, tsv, json, xlsx or timbl; by default, the suffix of `path`. `force` replaces
        an existing file.
        """
        from ..roles.memory import export_exemplars, load_memory

        return export_exemplars(
            load_memory(self._store, language, sources), Path(path), form, force
        )

    def evaluate_fit(
        self,
        path: Location | None = None,
        models: Sequence[str] = (),
        scoring: Scoring | None = None,
        development: float = DEVELOPMENT_FRACTION,
        plot: Location | None = None,
        mcrae: Location | None = None,
        pado: Location | None = None,
        force: bool = False,
    ) -> list[FitResult]:
        """Correlate `models`, by default all, with the human ratings in the table at `path`.

        Its columns are verb, noun, role and rating. `development` is the fraction of the verbs on
        which k and alpha are tuned. The results for the files `mcrae` and `pado` include the 2009
        paper's figures. `plot` is a file for the scatter plots, which `force` replaces.
        """
        from ..roles.evaluation.experiment import evaluate_fit

        locations = {"": path, "mcrae": mcrae, "pado": pado}
        paths = {name: Path(location) for name, location in locations.items() if location}
        return evaluate_fit(
            self._store,
            self._reporter,
            paths,
            models,
            scoring or Scoring(),
            development,
            to_optional_path(plot),
            force=force,
        )

    def _create_scorer(self, scoring: Scoring | None, frame: str | None = None) -> Scorer:
        from ..roles.scorers.factory import create_scorer

        return create_scorer(self._store, self._reporter, scoring or Scoring(), frame)
