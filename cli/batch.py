"""`kbqa batch`."""

import sys
import time
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import kbqa
from cli.options import KB, Evidence, Lang, ModelFolder, wrong_call
from cli.progress import progress_bar
from kbqa.batch.formats import OUTPUT_SUFFIXES, InputFormat, OutputFormat, ReadOptions

if TYPE_CHECKING:
    from kbqa.batch.question_file import QuestionFile
    from kbqa.batch.run import Summary

_STANDARD = Path("-")


def _known_encoding(name: str | None) -> str | None:
    try:
        "".encode(name or "utf-8")
    except (LookupError, UnicodeError):
        raise wrong_call(f"{name!r} is not an encoding; use one such as cp1251") from None
    return name


def batch(
    file: Annotated[
        Path,
        typer.Argument(help="Text, CSV, TSV, JSON, JSON Lines, QALD or xlsx; - is standard input."),
    ],
    kb: KB = None,
    output: Annotated[
        Path,
        typer.Option("--output", "-o", help="A .jsonl, .csv or .xlsx file; - is standard output."),
    ] = _STANDARD,
    format: Annotated[
        OutputFormat | None, typer.Option(help="For an output without one of those extensions.")
    ] = None,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace the output if it exists.")
    ] = False,
    evidence: Evidence = False,
    lang: Lang = None,
    parallel: Annotated[
        int | None,
        typer.Option(
            min=1,
            max=64,
            metavar="N",
            help="Questions under way at once. Default: the cores, up to 4; 1 for a remote KB.",
        ),
    ] = None,
    model: ModelFolder = None,
    column: Annotated[
        str | None, typer.Option(metavar="NAME", help="The column of questions.")
    ] = None,
    template: Annotated[
        str | None,
        typer.Option(metavar="TEXT", help='Make questions from columns: "When was {name} born?"'),
    ] = None,
    sheet: Annotated[
        str | None, typer.Option(metavar="NAME", help="The sheet of a workbook.")
    ] = None,
    input_format: Annotated[
        InputFormat | None,
        typer.Option(help="If the extension and the content mislead."),
    ] = None,
    encoding: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="The input's, if neither Unicode nor Windows-1252.",
            callback=_known_encoding,
        ),
    ] = None,
) -> None:
    """Answer a file of questions.

    To resume a stopped run, repeat its command.

    Example: kbqa batch questions.csv --kb sample -o answers.xlsx
    """
    if column and template:
        raise wrong_call("--column and --template both say where the question is; pass one")
    format = _output_format(output, format)

    from kbqa.batch.question_file import open_questions
    from kbqa.batch.run import Batch

    options = ReadOptions(input_format, column, template, sheet, encoding, lang)
    started = time.monotonic()
    with open_questions(None if file == _STANDARD else file, options) as questions:
        _report_guesses(questions)
        with progress_bar(hidden=output == _STANDARD and sys.stdout.isatty()) as bar:
            task = bar.add_task("Answering", total=questions.rows)
            run = Batch(
                questions,
                format,
                partial(kbqa.KBQA, kb, model=model),
                evidence,
                parallel,
                on_row=lambda: bar.advance(task),
            )
            try:
                if output == _STANDARD:
                    run.to_stream(sys.stdout.buffer)
                else:
                    run.to_file(output, overwrite=overwrite)
            except KeyboardInterrupt:
                bar.stop()
                if output != _STANDARD:
                    _say("Stopped. Run the same command to go on.")
                raise
    _report(run.summary, output, time.monotonic() - started)
    raise typer.Exit(1 if run.summary.failed else 0)


def _output_format(output: Path, asked: OutputFormat | None) -> OutputFormat:
    if output == _STANDARD:
        if asked == OutputFormat.XLSX:
            raise wrong_call("xlsx needs a file; name one with -o")
        return asked or OutputFormat.JSONL
    named = OUTPUT_SUFFIXES.get(output.suffix.lower())
    if asked and named and asked != named:
        raise wrong_call(f"--format {asked} contradicts {output.suffix}; change one of them")
    if not (format := asked or named):
        raise wrong_call("the output's format is unclear; end its name in .jsonl, .csv or .xlsx")
    return format


def _report_guesses(questions: "QuestionFile") -> None:
    if not questions.options.encoding and questions.encoding == "Windows-1252":
        _say("Reading the input as Windows-1252. If it is not, pass --encoding.")
    if rows := questions.title_rows:
        _say(f"Skipping {rows} row{'s' * (rows != 1)} above the header.")


def _report(summary: "Summary", output: Path, seconds: float) -> None:
    total = summary.statuses.total()
    counts = ", ".join(f"{n:,} {status}" for status, n in summary.statuses.most_common())
    resumed = f" ({summary.resumed:,} from an earlier run)" if summary.resumed else ""
    wrote = "" if output == _STANDARD else f" Wrote {output}."
    _say(f"{total:,} row{'s' * (total != 1)} in {seconds:.1f} s{resumed}: {counts}.{wrote}")
    if summary.first_error:
        _say(f"First error, at {summary.first_error}")
    if summary.failed and output != _STANDARD:
        _say(f"Run the same command to try the {summary.failed:,} that failed again.")


def _say(message: str) -> None:
    typer.echo(message, err=True)
