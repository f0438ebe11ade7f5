"""FrameNets of other languages."""

from pathlib import Path
from typing import TYPE_CHECKING

from ..db.records import Resource
from .base import ApiMixin, Location, to_optional_path

if TYPE_CHECKING:
    from ..proposals.evaluation.records import LanguageQuality


class LanguageMethods(ApiMixin):
    def start(
        self,
        language: str,
        *,
        seeds: Location | None = None,
        omw: bool = False,
        dictionary: Location | None = None,
        encoder: str | bool | None = None,
        curator: str | None = None,
    ) -> Resource:
        """Create a FrameNet for `language` on the English frames, train its model, and return it.

        `seeds` is a table of LUs that `curator` accepts, and `dictionary` a bilingual word list.
        `omw` imports the language's Open Multilingual Wordnet. `encoder` is as for `train`. To work
        on the new FrameNet, open the database with `use=[its name]`.
        """
        from ..bootstrap.languages import start_language

        seeds_path = to_optional_path(seeds)
        dictionary_path = to_optional_path(dictionary)
        return start_language(
            self._store,
            self._reporter,
            language,
            seeds_path,
            omw,
            dictionary_path,
            encoder,
            curator,
        )

    def evaluate_language(self, path: Location) -> list[LanguageQuality]:
        """Evaluate the selected FrameNet's proposals on the table of LUs at `path`.

        Plain translation is evaluated too, as the baseline.
        """
        from ..proposals.evaluation.language import evaluate_language

        return evaluate_language(self._store, self._reporter, Path(path))
