"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

from kbqa.errors import InputError


def _language(lang: str | None) -> str | None:
    from kbqa.tidying import language_code

    try:
        return language_code(lang)
    except InputError as error:
        raise wrong_call(str(error)) from None


def wrong_call(message: str) -> typer.Exit:
    typer.echo(f"error: {message}", err=True)
    return typer.Exit(2)


KB = Annotated[
    str | None,
    typer.Option(
        "--kb",
        metavar="KB",
        help="wikidata, sample, a store, an RDF file or an endpoint's URL. "
        "Default: KBQA_KB, else wikidata.",
    ),
]
Lang = Annotated[
    str | None,
    typer.Option(
        "--lang",
        metavar="xx",
        help="The language of the questions and labels. Default: detected.",
        callback=_language,
    ),
]
ModelFolder = Annotated[
    Path | None,
    typer.Option("--model", metavar="FOLDER", help="A model from `kbqa train`."),
]
Evidence = Annotated[
    bool, typer.Option("--evidence", help="Add the statements behind each answer.")
]
