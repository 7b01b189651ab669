"""`kbqa ask`."""

import sys
from enum import StrEnum
from typing import Annotated

import typer

from cli.options import KB, Evidence, Lang, ModelFolder, wrong_call
from cli.text import printable
from kbqa.errors import KBError, QuestionError


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"
    SPARQL = "sparql"


def ask(
    question: Annotated[list[str], typer.Argument(metavar="QUESTION", help="In plain words.")],
    kb: KB = None,
    lang: Lang = None,
    format: Annotated[Format, typer.Option(help="What to print.")] = Format.TEXT,
    evidence: Evidence = False,
    explain: Annotated[
        bool,
        typer.Option(
            "--explain", help="Add the evidence, query graph, SPARQL, runners-up and sememes."
        ),
    ] = False,
    model: ModelFolder = None,
) -> None:
    """Answer one question.

    Example: kbqa ask "Who was US president in 1971?" --kb sample
    """
    from kbqa.tidying import tidy

    text = " ".join(question)
    try:
        tidy(text)
    except QuestionError as error:
        raise wrong_call(str(error)) from None

    from kbqa import KBQA, Status
    from kbqa.json_text import to_json

    wants_evidence = (evidence or explain) and format != Format.SPARQL
    result = KBQA(kb, model=model).ask(text, lang, explain=explain, evidence=wants_evidence)
    if format == Format.JSON:
        sys.stdout.buffer.write(f"{to_json(result.to_dict())}\n".encode())
    if result.status == Status.ERROR:
        raise KBError(result.reason)
    if format == Format.TEXT:
        from cli import render

        render.show(render.console(), result)
    elif format == Format.SPARQL:
        typer.echo(result.sparql or printable(str(result)), err=not result.sparql)
