"""`kbqa sememes`: making, measuring and exporting a sememe KB."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cli.sememes import Format, OutputFormat, SememeFile, app, open_kb, print_json
from kbqa.errors import InputError

if TYPE_CHECKING:
    from sememe_kb.spbs.evaluation import Measures

__all__ = ["app"]

Threads = Annotated[int, typer.Option(min=1, max=256, help="Threads for encoding the glosses.")]


class ExportFormat(StrEnum):
    TSV = "tsv"
    OPENHOWNET = "openhownet"


class PredictorName(StrEnum):
    LR = "lr"
    TRANSE = "transe"
    SR = "sr"
    RR = "rr"
    ENSEMBLE = "ensemble"
    BEST = "best"
    BEST_EXTRA = "best-extra"
    TEXT = "text"


class Part(StrEnum):
    TEST = "test"
    VALID = "valid"


@app.command()
def grow(
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", help="The KB to write.", show_default="where kbqa looks for it"
        ),
    ] = None,
    corrections: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Lines of a synset id and its sememes.")
    ] = None,
    hownet: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="OpenHowNet's data, like ~/.openhownet.")
    ] = None,
    annotations: Annotated[
        bool, typer.Option(help="Download and use BabelSememe and STG's definitions.")
    ] = True,
    base: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The KB to start from.", show_default="the packaged one"),
    ] = None,
) -> None:
    """Lay people's annotations, and your own corrections, over the predicted sememes.

    Example: kbqa sememes grow --corrections mine.tsv
    """
    from sememe_kb.grow import grow

    kb = grow(output, base=base, annotations=annotations, hownet=hownet, corrections=corrections)
    origins = Counter(sense.origin for sense in kb).most_common()
    typer.echo(f"Wrote {kb.path}: " + ", ".join(f"{n:,} {origin}" for origin, n in origins) + ".")
    if output:
        typer.echo("Set KBQA_SEMEMES to that path to use it.")


@app.command()
def export(
    target: Annotated[Path, typer.Argument(help="A new file for TSV, a folder for OpenHowNet.")],
    format: Annotated[
        ExportFormat | None,
        typer.Option(show_default="tsv for a name that ends in .tsv, else openhownet"),
    ] = None,
    sememes: SememeFile = None,
) -> None:
    """Write the KB as a table, or as a folder that OpenHowNet loads.

    Example: kbqa sememes export sememes.tsv
    """
    from sememe_kb.export import export_openhownet, export_tsv

    as_table = format is ExportFormat.TSV if format else target.suffix.lower() == ".tsv"
    (export_tsv if as_table else export_openhownet)(open_kb(sememes), target)
    typer.echo(f"Wrote {target}.")
    if not as_table:
        typer.echo("Set OpenHowNet.Download.OPENHOWNET_RESOURCE_PATH to that folder to load it.")


@app.command()
def train(
    output: Annotated[Path, typer.Option("--output", "-o", help="A new folder.")] = Path(
        "sememe-model"
    ),
    threads: Threads = 1,
) -> None:
    """Train the predictors, and predict the sememes of every WordNet synset.

    Example: kbqa sememes train -o my-sememes
    """
    with _needing_the_train_extra():
        from sememe_kb.spbs.training import train

        train(output, threads, _report)
    typer.echo(f"Wrote {output}, with a KB for `grow --base` and a model for `predict --model`.")


@app.command("eval")
def evaluate(
    predictors: Annotated[
        list[PredictorName] | None,
        typer.Option("--predictor", "-p", help="May be repeated.", show_default="all"),
    ] = None,
    split: Annotated[Part, typer.Option(help="A part of the paper's split.")] = Part.TEST,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="A new folder for the plots and rankings.jsonl."),
    ] = None,
    format: OutputFormat = Format.TEXT,
    threads: Threads = 1,
) -> None:
    """Train predictors on the paper's split, and show their MAP and F1 beside the published ones.

    Example: kbqa sememes eval -p ensemble -p best -o results
    """
    with _needing_the_train_extra():
        from sememe_kb.spbs.experiment import run_experiment

        table = run_experiment(predictors or [*PredictorName], split, output, threads, _report)
    if format is Format.JSON:
        print_json({name: _row_fields(name, row) for name, row in table.items()})
    else:
        _print_table(table)


@contextmanager
def _needing_the_train_extra() -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        raise InputError(f"this needs {error.name}; install kbqa with its `train` extra") from error


def _report(message: str) -> None:
    typer.echo(message, err=True)


def _row_fields(name: str, row: dict[str, "Measures"]) -> dict[str, object]:
    from sememe_kb.spbs.evaluation import PUBLISHED

    published = PUBLISHED.get(name, {})
    return {
        **asdict(row["all"]),
        "by_pos": {pos: asdict(measures) for pos, measures in row.items() if pos != "all"},
        "published": {pos: {"map": ap, "f1": f1} for pos, (ap, f1) in published.items()},
    }


def _print_table(table: dict[str, dict[str, "Measures"]]) -> None:
    from sememe_kb.spbs.evaluation import PUBLISHED

    columns = next(iter(table.values()))

    def line(heading: str, cells: dict[str, str]) -> None:
        typer.echo(f"{heading:<12}" + "".join(f"{cells.get(pos, '-'):>13}" for pos in columns))

    def figures(heading: str, pairs: dict[str, tuple[float, float]]) -> None:
        line(heading, {pos: f"{ap:.1f} / {f1:.1f}" for pos, (ap, f1) in pairs.items()})

    line("MAP / F1", {pos: f"{pos} ({measures.count})" for pos, measures in columns.items()})
    for name, row in table.items():
        figures(name, {pos: (measures.map, measures.f1) for pos, measures in row.items()})
        if name in PUBLISHED:
            figures("  published", PUBLISHED[name])
