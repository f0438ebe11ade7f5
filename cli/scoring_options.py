"""The role-scoring options, declared once for every command that takes them."""

import functools
import inspect
from collections.abc import Callable, Collection
from typing import Annotated, Any

import typer

from resource_db import Scoring, UsageError
from resource_db.roles.records import MODELS

type CommandFunction = Callable[..., None]

SourcesOption = Annotated[
    list[str] | None,
    typer.Option(
        "--source", metavar="NAME", help="Use this exemplar source. Repeatable. Default: all."
    ),
]
ExemplarLanguageOption = Annotated[
    str | None,
    typer.Option("--language", help="Language of the exemplars, if the database has several."),
]


def _build_scoring(
    model: Annotated[str, typer.Option(help=f"Scoring model: {', '.join(MODELS)}.")] = "best",
    k: Annotated[
        int | None,
        typer.Option("--k", "-k", help="Number of nearest neighbours, for knnf, dd and kgcm."),
    ] = None,
    alpha: Annotated[
        float | None, typer.Option(help="Rate of decay with distance, for dd and kgcm.")
    ] = None,
    ties: Annotated[
        str,
        typer.Option(
            help="share: exemplars tied at rank k share the remaining slots."
            " all: use every exemplar at the k smallest distances."
        ),
    ] = "share",
    sources: SourcesOption = None,
    weights: Annotated[
        list[str] | None,
        typer.Option(
            "--weight", metavar="NAME=W", help="Multiply a source's counts by W. Repeatable."
        ),
    ] = None,
    thesaurus: Annotated[
        str | None, typer.Option(help="Take word similarities from this thesaurus.")
    ] = None,
    space: Annotated[
        str | None, typer.Option(help="Take word similarities from this vector space.")
    ] = None,
    exact: Annotated[
        bool, typer.Option("--exact", help="Treat only identical words as similar.")
    ] = False,
    language: ExemplarLanguageOption = None,
    language_models: Annotated[
        bool, typer.Option(help="Let the model `best` use the imported language models.")
    ] = True,
) -> Scoring:
    return Scoring(
        model=model.lower(),
        k=k,
        alpha=alpha,
        ties=ties,
        sources=sources or (),
        weights=dict(map(_parse_weight, weights or ())),
        thesaurus=thesaurus,
        space=space,
        exact=exact,
        language=language,
        language_models=language_models,
    )


def _parse_weight(text: str) -> tuple[str, float]:
    source, _, number = text.rpartition("=")
    try:
        return source, float(number if source else "")
    except ValueError:
        raise UsageError(f"--weight must have the form NAME=NUMBER, got '{text}'.") from None


def add_scoring_options(
    exclude: Collection[str] = (),
) -> Callable[[CommandFunction], CommandFunction]:
    """Return a decorator that exposes a command's `scoring` parameter as separate options.

    The options are the parameters of `_build_scoring`, except those named in `exclude`.
    """
    options = [
        parameter
        for parameter in inspect.signature(_build_scoring).parameters.values()
        if parameter.name not in exclude
    ]

    def decorate_command(command: CommandFunction) -> CommandFunction:
        @functools.wraps(command)
        def run_command(**arguments: Any) -> None:
            option_values = {option.name: arguments.pop(option.name) for option in options}
            command(scoring=_build_scoring(**option_values), **arguments)

        # Typer reads the signature and the annotations, and passes every argument by keyword.
        parameters = []
        for parameter in inspect.signature(command).parameters.values():
            replacements = options if parameter.name == "scoring" else [parameter]
            parameters += [item.replace(kind=item.KEYWORD_ONLY) for item in replacements]
        run_command.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        run_command.__annotations__ = {item.name: item.annotation for item in parameters}
        return run_command

    return decorate_command
