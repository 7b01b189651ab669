"""`kbqa sememes`: looking up and predicting sememes."""

import atexit
import gc
from collections.abc import Iterable
from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cli.options import Lang, wrong_call
from cli.text import printable

if TYPE_CHECKING:
    from sememe_kb import Sememe, SememeKB, Sense

SHOWN_WORDS = 4

app = typer.Typer(help="Look up, predict and export sememes.", no_args_is_help=True)


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"


OutputFormat = Annotated[Format, typer.Option("--format", help="How to print the result.")]
SememeFile = Annotated[
    Path | None,
    typer.Option(
        "--sememes",
        metavar="FILE",
        help="A sememe KB.",
        show_default="KBQA_SEMEMES, else the grown one, else the packaged one",
    ),
]


@app.command()
def lookup(
    word: Annotated[str, typer.Argument(help="A word, a term, a sentence or a synset id.")],
    lang: Lang = None,
    format: OutputFormat = Format.TEXT,
    sememes: SememeFile = None,
) -> None:
    """Show the senses of a word, the commonest first, and their sememes.

    Example: kbqa sememes lookup 丈夫 --lang zh
    """
    kb = open_kb(sememes)
    terms = kb.lookup(word, lang or "en")
    if format is Format.JSON:
        found = [{**asdict(t), "senses": [_sense_fields(kb, s) for s in t.senses]} for t in terms]
        print_json({"text": word, "lang": lang or "en", "terms": found})
        return
    for term in terms:
        _print(term.text if term.senses else f"{term.text} (not in the KB)", bold=True)
        for sense in term.senses:
            _print_sense(kb, sense)


@app.command()
def find(
    names: Annotated[
        list[str], typer.Argument(metavar="SEMEME...", help="Like human|人, human or 人.")
    ],
    lang: Lang = None,
    limit: Annotated[int, typer.Option(min=0, help="The most senses to show; 0 for all.")] = 20,
    format: OutputFormat = Format.TEXT,
    sememes: SememeFile = None,
) -> None:
    """Reverse lookup: the senses that have all these sememes, with their words.

    Example: kbqa sememes find spouse male --lang fr
    """
    kb, lang = open_kb(sememes), lang or "en"
    senses = kb.with_sememes(*names, lang=lang)
    shown = senses[: limit or None]
    if format is Format.JSON:
        found = [{**_sense_fields(kb, s), "words": kb.words(s.id, lang)} for s in shown]
        print_json({"total": len(senses), "senses": found})
        return
    for sense in shown:
        _print(", ".join(kb.words(sense.id, lang)[:SHOWN_WORDS]), bold=True)
        _print_sense(kb, sense)
    if not senses:
        _print(f"No word ({lang}) has a sense with all these sememes.")
    elif len(shown) < len(senses):
        _print(f"{len(shown)} of {len(senses):,} senses. --limit 0 shows all.")


@app.command()
def similarity(
    first: Annotated[str, typer.Argument(help="A word.")],
    second: Annotated[str, typer.Argument(help="Another.")],
    lang: Lang = None,
    second_lang: Annotated[
        str | None,
        typer.Option(metavar="xx", help="The second word's language.", show_default="--lang"),
    ] = None,
    format: OutputFormat = Format.TEXT,
    sememes: SememeFile = None,
) -> None:
    """How far the sememes of two words' closest senses overlap, from 0 to 1.

    Example: kbqa sememes similarity husband esposa --second-lang es
    """
    score = open_kb(sememes).similarity(first, second, lang or "en", second_lang)
    if format is Format.JSON:
        print_json({"first": first, "second": second, "similarity": round(score, 4)})
    else:
        _print(f"{score:.2f}")


@app.command()
def predict(
    text: Annotated[str, typer.Argument(help="A word or a definition, in any language.")],
    definition: Annotated[
        str, typer.Option("--definition", "-d", help="What the word means.", show_default=False)
    ] = "",
    top: Annotated[
        int | None, typer.Option(min=1, help="Show so many, however unlikely they are.")
    ] = None,
    model: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A text model from `kbqa sememes train`.")
    ] = None,
    format: OutputFormat = Format.TEXT,
) -> None:
    """Predict the sememes of a new word or definition.

    Example: kbqa sememes predict vlogger -d "a person who makes videos for the web"
    """
    from sememe_kb.text_model import TextPredictor

    if not (text + definition).strip():
        raise wrong_call("give a word or a definition")
    predicted = TextPredictor(model).predict(text, definition, top=top)
    if format is Format.JSON:
        print_json({"text": text, "definition": definition, "sememes": [*map(asdict, predicted)]})
    else:
        _print(_sememe_list(predicted))


def open_kb(path: Path | None) -> "SememeKB":
    from sememe_kb import SememeKB

    atexit.register(gc.freeze)  # Python's last collection would be a tenth of a lookup's time.
    return SememeKB.open(path)


def print_json(value: object) -> None:
    from kbqa.json_text import to_json

    typer.echo(to_json(value))


def _sense_fields(kb: "SememeKB", sense: "Sense") -> dict[str, object]:
    return {**asdict(sense), "gloss": kb.gloss(sense.id)}


def _print_sense(kb: "SememeKB", sense: "Sense") -> None:
    _print(f"  {sense.id}  {kb.gloss(sense.id)}")
    _print(f"    {_sememe_list(sense.sememes)}  [{sense.origin}]")


def _sememe_list(sememes: Iterable["Sememe"]) -> str:
    return "  ".join(f"{sememe.name} {sememe.confidence:.2f}" for sememe in sememes)


def _print(line: str, *, bold: bool = False) -> None:
    typer.secho(printable(line), bold=bold or None)
