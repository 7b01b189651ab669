"""An evaluation's report, as tables."""

from collections.abc import Iterable, Mapping, Sequence

from rich.console import Console
from rich.table import Table

from cli.render import plain
from eval.metrics import Figure
from eval.report import CONFIDENT, Report

_NAMES = {
    "f1": "F1",
    "f1_qald": "F1 QALD",
    "exact_match": "exact match",
    "answer_precision": "precision of the answers given",
    "declined": "declined where the KB has no answer",
}


def show(out: Console, report: Report) -> None:
    system = report.system
    counts = ", ".join(f"{n:,} {status}" for status, n in report.statuses.items() if n)
    out.print(plain(f"{report.questions_from} on {system['kb']}", "bold"))
    out.print(plain(f"Model {system['model']}, trained as {system['channels']}."))
    if system["shuffle_seed"] is not None:
        out.print(plain(f"Control: sememes shuffled, seed {system['shuffle_seed']}.", "yellow"))
    out.print(plain(f"{report.questions:,} asked: {counts}."))
    out.print(plain(f"Median time to answer: {1000 * report.median_seconds:,.0f} ms."))
    if report.gold_errors:
        warning = f"Gold queries that failed, and are left out: {report.gold_errors:,}."
        out.print(plain(warning, "yellow"))
    if report.note:
        out.print(plain(report.note, "yellow"))

    _figures(out, f"Against the published answers ({report.convention})", report.published)
    _figures(out, "Against the gold query on this KB", report.gold_query)
    _figures(out, "F1 by kind", report.by_kind)
    _figures(out, "F1 by language", report.by_language)
    _table(
        out,
        ("Where the misses arose", "questions", "F1 lost"),
        ((name, f"{m.questions:,}", m.f1_lost) for name, m in report.misses.items()),
    )
    _table(
        out,
        ("Confidence", "answers", "mean", "exact", "precision"),
        (
            (f"{b.low} to {b.high}", f"{b.answers:,}", b.confidence, b.exact, b.precision)
            for b in report.calibration
        ),
    )
    if report.calibration:
        out.print(plain(f"Expected calibration error: {report.calibration_error} points.", "dim"))
    if right := report.right_when_confident:
        out.print(
            plain(
                f"Exactly right at confidence {CONFIDENT} or more: {right.value}% of "
                f"{right.questions:,} ({right.low} to {right.high})."
            )
        )
    _table(
        out, ("Published systems", "F1", "basis"), ((p.system, p.f1, p.basis) for p in report.peers)
    )
    if report.peer_caveat:
        out.print(plain(report.peer_caveat, "dim"))


def _figures(out: Console, title: str, figures: Mapping[str, Figure]) -> None:
    rows = (
        (_NAMES.get(name, name), each.value, f"{each.low} to {each.high}", f"{each.questions:,}")
        for name, each in figures.items()
    )
    _table(out, (title, "%", "95% interval", "questions"), rows)


def _table(out: Console, headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    table = Table(box=None, pad_edge=False)
    for place, heading in enumerate(headings):
        table.add_column(heading, justify="right" if place else "left")
    for row in rows:
        table.add_row(*(plain(str(cell)) for cell in row))
    if table.row_count:
        out.print()
        out.print(table)
