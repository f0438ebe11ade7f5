"""Curators' decisions."""

from pathlib import Path
from typing import TYPE_CHECKING

from .base import ApiMixin, Location

if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping, Sequence

    from ..curation.records import Agreement, Change, Fate, Progress
    from ..framenet.overlay.records import Choice, Decision, Example, Item, NewElement
    from ..proposals.records import Candidate


class CurationMethods(ApiMixin):
    """Each call that writes is one action: it is logged atomically, and undone as a whole.

    It returns the rows that it added to the log, which are none if it repeats a current verdict.
    `curator` defaults to FRAMELEX_CURATOR, and then to the login name.
    """

    def decide(self, choices: Iterable[Choice], curator: str | None = None) -> list[Decision]:
        """Log `choices`, which may have any verdicts and frames, as one action of `curator`."""
        from ..curation.decisions import record_decisions

        return record_decisions(self._store, self._reporter, choices, curator)

    def get_state_token(self, frame: str | None = None, word: str | None = None) -> int:
        """Return a token for the current state of `word` in `frame`, or of every word.

        A `Choice`, `move`, `settle` or `undo` that passes it as `state_token` raises
        `StaleStateError`, and logs nothing, if another curator has changed its word since.
        Get the token before reading the state that it stands for.
        """
        from ..curation.decisions import resolve_state_token

        return resolve_state_token(self._store, frame, word)

    def accept(
        self,
        frame: str,
        *words: str,
        reason: str = "",
        curator: str | None = None,
        definition: str | None = None,
        examples: Sequence[Example | str] = (),
        sentence_ids: Sequence[str] | str = (),
    ) -> list[Decision]:
        """Add `words` to `frame` as LUs, whether or not they were proposed.

        `definition` and `examples` apply to a single word, which may be an LU already. `definition`
        replaces the current one, and an empty string clears it. An example is written `[The
        fox]Killer *slew* [a hen]Victim`. `sentence_ids` adds corpus sentences as examples, with
        the annotator's labels if there is one. `reason` and `curator` go into the log.
        """
        from ..errors import UsageError
        from ..framenet.overlay.records import Choice

        if len(words) > 1 and (definition or examples or sentence_ids):
            raise UsageError(
                f"A definition or an example belongs to one word, got {len(words)} words."
            )
        examples = [examples] if isinstance(examples, str) else examples
        if words and sentence_ids:
            from ..concordance.suggestions import suggest_examples

            ids = [sentence_ids] if isinstance(sentence_ids, str) else sentence_ids
            suggested = suggest_examples(self._store, self._reporter, frame, words[0], ids)
            # Of two versions of a sentence the later counts, which must be the curator's.
            examples = [*suggested, *examples]
        choices = [
            Choice(
                frame=frame,
                word=word,
                verdict="accept",
                reason=reason,
                definition=definition or "",
                examples=examples,
                clears_definition=definition is not None and not definition.strip(),
            )
            for word in words
        ]
        return self.decide(choices, curator)

    def reject(
        self, frame: str, *words: str, reason: str = "", curator: str | None = None
    ) -> list[Decision]:
        """Keep `words` out of `frame` and its proposals. `reason` and `curator` go into the log."""
        return self._decide_words(frame, words, "reject", reason, curator)

    def defer(
        self, frame: str, *words: str, reason: str = "", curator: str | None = None
    ) -> list[Decision]:
        """Postpone the decision on `words` in `frame`. `reason` and `curator` go into the log."""
        return self._decide_words(frame, words, "defer", reason, curator)

    def retract(
        self, frame: str, *words: str, reason: str = "", curator: str | None = None
    ) -> list[Decision]:
        """Remove the LUs `words` of `frame`, and their sentences, from the expanded lexicon.

        The release is unchanged. `reason` and `curator` go into the log.
        """
        return self._decide_words(frame, words, "retract", reason, curator)

    def _decide_words(
        self, frame: str, words: Sequence[str], verdict: str, reason: str, curator: str | None
    ) -> list[Decision]:
        from ..framenet.overlay.records import Choice

        choices = [Choice(frame=frame, word=word, verdict=verdict, reason=reason) for word in words]
        return self.decide(choices, curator)

    def move(
        self,
        word: str,
        source: str,
        target: str,
        reason: str = "",
        curator: str | None = None,
        definition: str = "",
        elements: Mapping[str, str] | None = None,
        *,
        state_token: int | None = None,
    ) -> list[Decision]:
        """Retract or reject `word` in the frame `source`, and accept it in the frame `target`.

        An LU keeps its definition unless `definition` is given, and each sentence whose frame
        elements `target` has. `elements` maps FE names of `source` to those of `target`. For
        `state_token`, see `get_state_token`.
        """
        from ..curation.decisions import move_unit

        return move_unit(
            self._store,
            self._reporter,
            word=word,
            source=source,
            target=target,
            reason=reason,
            definition=definition,
            curator=curator,
            element_mapping=elements or {},
            state_token=state_token,
        )

    def settle(
        self,
        frame: str,
        word: str,
        verdict: str,
        reason: str = "",
        curator: str | None = None,
        *,
        state_token: int | None = None,
    ) -> list[Decision]:
        """End the conflict on `word` in `frame` with `verdict`, which overrules all earlier ones.

        For `state_token`, see `get_state_token`.
        """
        from ..curation.decisions import record_decisions
        from ..framenet.overlay.records import Choice

        choice = Choice(frame, word, verdict.lower(), reason, state_token=state_token)
        return record_decisions(self._store, self._reporter, [choice], curator, settles=True)

    def undo(
        self,
        decision: int | None = None,
        curator: str | None = None,
        *,
        action: int | None = None,
        state_token: int | None = None,
    ) -> list[Decision]:
        """Undo the last action of `curator`, or the `decision` or `action` with the given id.

        Return the decisions that were undone. An undo is refused while another decision depends on
        one of them. For `state_token`, see `get_state_token`.
        """
        from ..curation.decisions import undo_decisions

        return undo_decisions(self._store, self._reporter, decision, action, curator, state_token)

    def define_frame(
        self,
        name: str,
        definition: str,
        elements: Sequence[NewElement | str] = (),
        parent: Sequence[str] | str | None = None,
        seeds: Sequence[str] = (),
        curator: str | None = None,
    ) -> list[Decision]:
        """Add the frame `name` with `definition`, or redefine a frame that the team added.

        `parent` is one frame name or several. Each of `elements` may be written `Name`,
        `Name:Peripheral` or `Name:Core:its definition`. A new frame without elements inherits those
        of its parents, and one without core elements inherits their core ones. Redefining keeps the
        elements and parents that are not given; `parent=[]` removes the parents. `seeds` are
        accepted as its first LUs.
        """
        from ..curation.frame_definitions import define_frame

        return define_frame(
            self._store, self._reporter, name, definition, elements, parent, seeds, curator
        )

    def import_decisions(
        self, path: Location, curator: str | None = None, *, as_curator: bool = False
    ) -> list[Decision]:
        """Log the verdicts of the review sheet or exported log at `path`: csv, tsv, xlsx or json.

        `curator` signs the rows that name no curator. With `as_curator`, no row may name another
        curator, and all rows get the current time. A row that was loaded before has no effect. A
        log is merged with its undos, and keeps its actions.
        """
        from ..curation.decision_files import import_sheet

        return import_sheet(self._store, self._reporter, Path(path), curator, as_curator)

    def export_decisions(self, path: Location, form: str | None = None, force: bool = False) -> int:
        """Write the log to `path`, oldest first, and return its number of rows.

        `form` is csv, tsv, xlsx or json; by default, the suffix of `path`. `force` replaces an
        existing file. All lexicons are written, unless `use` selected a release.
        """
        from ..curation.log_files import export_log

        return export_log(self._store, self._reporter, Path(path), form, force)

    def history(
        self,
        frame: str | None = None,
        word: str | None = None,
        curator: str | None = None,
        verdict: str | None = None,
        since: str | None = None,
        limit: int | None = None,
        offset: int = 0,
    ) -> list[Decision]:
        """Return up to `limit` rows of the log, newest first, skipping `offset` rows.

        `frame`, `word`, `curator` and `verdict` filter the rows. `since` is an ISO date or time, in
        UTC unless it has an offset.
        """
        from ..curation.reports import list_history

        return list_history(self._store, frame, word, curator, verdict, since, limit, offset)

    def items(
        self, frame: str | None = None, word: str | None = None, status: str | None = None
    ) -> list[Item]:
        """Return the decided words with each curator's verdict, by `frame`, `word` and `status`."""
        from ..curation.reports import list_items

        return list_items(self._store, frame, word, status)

    def conflicts(self, frame: str | None = None) -> list[Item]:
        """Return the words that one curator accepts and another opposes, in `frame` or in all.

        Until a conflict is settled, the word stays as the release has it.
        """
        return self.items(frame, status="conflict")

    def second_opinions(
        self, frame: str, curator: str | None = None, *, deferred: bool = False
    ) -> list[Candidate]:
        """Return the unsettled words of `frame` that others have decided and `curator` has not.

        `deferred` adds the words that `curator` has deferred.
        """
        from ..curation.reports import list_second_opinions

        return list_second_opinions(self._store, frame, curator, include_deferred=deferred)

    def deferred(self, frame: str, curator: str | None = None) -> list[Item]:
        """Return the deferred words of `frame`, and the decided ones that `curator` deferred."""
        from ..curation.reports import list_deferred

        return list_deferred(self._store, frame, curator)

    def agreement(self) -> list[Agreement]:
        """Return Cohen's kappa and the disputed words for each pair of curators."""
        from ..curation.reports import compute_agreement

        return compute_agreement(self._store)

    def progress(self) -> Progress:
        """Return the number of decided words by status, and each curator's counts."""
        from ..curation.reports import compute_progress

        return compute_progress(self._store)

    def diff(self, old: str, new: str, kind: str | None = None) -> list[Change]:
        """Return the differences between the imported FrameNets `old` and `new`.

        `kind` is frame, fe, lu or relation; by default, all.
        """
        from ..curation.release_diff import diff_releases

        return diff_releases(self._store, old, new, kind)

    def reconcile(self, release: str | None = None) -> list[Fate]:
        """Return the decisions that `release` has absorbed, contradicted, orphaned or renamed."""
        from ..curation.reconciliation import reconcile_release

        return reconcile_release(self._store, release)
