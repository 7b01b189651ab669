"""`kbqa eval`."""

import json
from dataclasses import asdict, replace
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from cli.options import KB, Lang, ModelFolder, wrong_call
from cli.progress import progress_bar
from cli.train import ChannelChoice
from kbqa.result import Status


class ReportFormat(StrEnum):
    TEXT = "text"
    JSON = "json"


def evaluate(
    questions: Annotated[
        str,
        typer.Argument(
            metavar="webqsp|wwq|qald7|FILE",
            help="A benchmark, or a file of questions with gold queries or answers.",
        ),
    ],
    split: Annotated[
        str | None,
        typer.Option(help="wwq: test or dev. qald7: test, train or paper.", show_default="test"),
    ] = None,
    kb: KB = None,
    model: ModelFolder = None,
    lang: Lang = None,
    limit: Annotated[int | None, typer.Option(min=1, help="Only the first so many.")] = None,
    gold_field: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="Read the answers on this KB from this field; run no gold query."
        ),
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", help="A folder for the results.", show_default="under kbqa-eval"
        ),
    ] = None,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Start afresh, whatever the folder holds.")
    ] = False,
    format: Annotated[
        ReportFormat, typer.Option(help="How to print the report.")
    ] = ReportFormat.TEXT,
    channels: Annotated[
        ChannelChoice | None, typer.Option(help="Insist on a model trained as this.")
    ] = None,
    shuffle_sememes: Annotated[
        int | None,
        typer.Option(
            metavar="SEED", min=0, help="Give each word another word's sememes, as a control."
        ),
    ] = None,
) -> None:
    """Score kbqa on a benchmark. To resume a stopped run, repeat its command.

    Example: kbqa eval wwq --split dev --kb my-store
    """
    from eval.benchmarks import naming_problem, open_set

    if problem := naming_problem(questions, split):
        raise wrong_call(problem)
    chosen = open_set(questions, split, lang, gold_field)
    if limit and limit < len(chosen.cases):
        chosen = replace(chosen, name=f"{chosen.name}-first-{limit}", cases=chosen.cases[:limit])

    from cli import evaluate_report, render
    from eval.run import Run
    from eval.system import System

    run = Run(
        chosen, System(kb, model, channels, shuffle_sememes), output, runs_gold=not gold_field
    )
    with progress_bar() as bar:
        task = bar.add_task("Evaluating", total=len(chosen.cases))
        try:
            report = run.complete(overwrite=overwrite, on_step=lambda: bar.advance(task))
        except KeyboardInterrupt:
            typer.echo("Stopped. Run the same command, without --overwrite, to go on.", err=True)
            raise
    if format == ReportFormat.JSON:
        typer.echo(json.dumps(asdict(report)))
    else:
        evaluate_report.show(render.console(), report)
    resumed = f" {run.resumed:,} answers came from an earlier run." if run.resumed else ""
    typer.echo(f"Wrote {run.folder}.{resumed}", err=True)
    if failed := report.statuses[Status.ERROR]:
        typer.echo(f"{failed:,} failed and scored 0. Run the same command to try again.", err=True)
        raise typer.Exit(1)
