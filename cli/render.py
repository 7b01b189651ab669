"""Results on a terminal, or down a pipe. Whatever a user or a KB wrote stays plain text."""

import io
import sys
from collections.abc import Iterable, Sequence

from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.style import Style
from rich.table import Table
from rich.text import Text
from rich.tree import Tree

from cli.text import printable
from kbqa.result import STATUS_WORDS, Answer, Entity, Explanation, Result, Status
from query_graph import wording

SHOWN_ANSWERS = 20
_PIPE_WIDTH = 100_000  # Lines that go to a program are never wrapped.
_NARROW = 50
_HAS_RESULT = {True: "yes", False: "no", None: "not asked"}


def console() -> Console:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # Not every terminal's encoding has every letter.
    width = None if sys.stdout.isatty() else _PIPE_WIDTH
    return Console(width=width, markup=False, highlight=False, emoji=False)


def plain(text: str, style: str = "", url: str | None = None) -> Text:
    return Text.assemble((printable(text), Style.parse(style or "none") + Style(link=url)))


def show(out: Console, result: Result, *, explain: bool = True) -> None:
    """The answer and how it was reached, with whatever evidence and explanation it carries."""
    show_answers(out, result, whole=not out.is_terminal)
    out.print()
    _fields(out, _understanding(result))
    if result.evidence is not None and result.sparql:
        show_evidence(out, result)
    if explain and result.explanation:
        show_explanation(out, result, result.explanation)


def show_answers(out: Console, result: Result, *, whole: bool) -> None:
    if not result.answers:
        colour = "red" if result.status == Status.ERROR else "yellow"
        heading = plain(f"{STATUS_WORDS[result.status]}: ", f"bold {colour}")
        out.print(heading + plain(result.reason or ""))
        return
    shown = result.answers if whole else result.answers[:SHOWN_ANSWERS]
    out.print(Text("\n").join(map(_answer, shown)))
    total = f"{len(result.answers):,}"
    if len(shown) < len(result.answers):
        out.print(plain(f"… and {len(result.answers) - len(shown):,} more, {total} in all", "dim"))
    if result.truncated:
        out.print(plain(f"The query stops at {total} answers; there may be more.", "yellow"))
    if result.reason and result.evidence is None:
        out.print(plain(f"Note: {result.reason}", "yellow"))


def show_evidence(out: Console, result: Result) -> None:
    statements = result.evidence or ()
    shown = statements[:SHOWN_ANSWERS] if out.is_terminal else statements
    lines = [plain(each.text) + plain(f"  {each.url}", "dim", each.url) for each in shown]
    if len(shown) < len(statements):
        lines.append(plain(f"… and {len(statements) - len(shown)} more statements", "dim"))
    if result.answers and result.reason:
        lines.append(plain(f"Note: {result.reason}", "dim"))
    if result.answers and not statements:
        lines.append(plain("The KB holds this as a bare fact, without statements.", "dim"))
    if url := result.query_url:
        label = "Open the query in Wikidata's editor"
        if out.color_system and not out.legacy_windows:  # Otherwise Rich drops links.
            lines.append(plain(label, "underline", url))
        else:
            lines.append(plain(f"{label}: {url}"))
    section(out, "Evidence", *lines)


def show_explanation(out: Console, result: Result, explanation: Explanation) -> None:
    section(out, "Query graph", _tree(explanation.graph))
    if result.sparql:
        out.print(plain(""), plain("SPARQL", "bold"), sep="\n")
        show_sparql(out, result.sparql, indent="  ")
    show_readings(out, explanation)
    if explanation.sememes:
        lines = (
            plain(f"{each.weight:4.0%}  {each.sememe}") + plain(f'  from "{each.word}"', "dim")
            for each in explanation.sememes
        )
        section(out, "Sememes attended to", *lines)


def show_sparql(out: Console, sparql: str, indent: str = "") -> None:
    """Long lines are left for the terminal to wrap, so that a copy of the query runs."""
    for line in sparql.splitlines():
        out.print(plain(indent + line, "dim" if line.startswith("PREFIX") else ""), soft_wrap=True)


def show_readings(out: Console, explanation: Explanation) -> None:
    rows = [
        (
            plain(str(number), "cyan"),
            plain(f"{each.probability:.1%}"),
            plain(each.reading)
            + plain(
                f"  (word {each.word:.2f}, sememe {each.sememe:.2f}, "
                f"result: {_HAS_RESULT[each.has_result]})",
                "dim",
            ),
        )
        for number, each in enumerate(explanation.readings, 1)
    ]
    section(out, "Readings", grid(rows))


def show_namesakes(out: Console, result: Result, namesakes: Sequence[Entity]) -> None:
    rows = [(plain(str(n), "cyan"), _entity(result, each)) for n, each in enumerate(namesakes, 1)]
    section(out, "Namesakes", grid(rows))


def grid(rows: Sequence[Sequence[Text]]) -> Table:
    table = Table.grid(padding=(0, 2))
    for _ in rows[0][1:]:
        table.add_column(no_wrap=True)
    table.add_column(overflow="fold")
    for row in rows:
        table.add_row(*row)
    return table


def _answer(answer: Answer) -> Text:
    label = plain(answer.label, "bold green")
    return (
        label + plain("  ") + plain(str(answer.value), "dim", answer.url) if answer.url else label
    )


def _entity(result: Result, entity: Entity) -> Text:
    return Text.assemble(
        plain(f'"{result.question[entity.start : entity.end]}" = '),
        plain(f"{entity.label} ({entity.id})", "cyan", entity.url),
        plain(f", {entity.description}" if entity.description else "", "dim"),
    )


def _understanding(result: Result) -> Iterable[tuple[str, Text]]:
    if result.reading:
        is_declined = result.status == Status.NOT_UNDERSTOOD
        confidence = "" if is_declined else f"  ({result.confidence:.0%} confident)"
        reading = plain(result.reading) + plain(confidence, "dim")
        yield "Closest" if is_declined else "Read as", reading
    for place, entity in enumerate(result.entities):
        yield "" if place else "Names", _entity(result, entity)
    if result.lang not in (None, "en"):
        yield "Language", plain(f"{result.lang}")
    yield "KB", plain(result.kb)


def _fields(out: Console, fields: Iterable[tuple[str, Text]]) -> None:
    if out.is_terminal and out.width >= _NARROW:
        out.print(grid([(plain(name, "dim"), text) for name, text in fields]))
        return
    for name, text in fields:
        out.print(plain(f"{name:<9}", "dim") + text)


def section(out: Console, title: str, *parts: RenderableType) -> None:
    out.print()
    out.print(plain(title, "bold"))
    for part in parts:
        for line in out.render_lines(Padding.indent(part, 2), pad=False):
            text = Text.assemble(*((piece.text, piece.style or "") for piece in line))
            text.rstrip()  # Tables pad their cells.
            out.print(text)


def _tree(node: wording.Tree, parent: Tree | None = None) -> Tree:
    tree = parent.add(plain(node.text)) if parent else Tree(plain(node.text, "cyan"))
    for child in node.children:
        _tree(child, tree)
    return tree
