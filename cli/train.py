"""`kbqa train`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer


class ChannelChoice(StrEnum):
    WORD = "word"
    SEMEME = "sememe"
    DOUBLE = "double"


def train(
    kb: Annotated[
        str | None, typer.Option(help="The KB to take names and properties from: a large store.")
    ] = None,
    output: Annotated[
        Path, typer.Option("--output", "-o", help="A new folder for the model.")
    ] = Path("kbqa-model"),
    channels: Annotated[
        ChannelChoice, typer.Option(help="Train one channel alone, for an ablation.")
    ] = ChannelChoice.DOUBLE,
    seed: Annotated[int, typer.Option(min=0, max=2**32 - 1)] = 0,
    epochs: Annotated[int, typer.Option(min=1, max=1000)] = 12,
    exclude: Annotated[
        list[Path] | None,
        typer.Option(
            help="JSON Lines of questions to keep out, besides the benchmarks' own.",
            exists=True,
            dir_okay=False,
        ),
    ] = None,
) -> None:
    """Train the tagger and the ranker from public data.

    Example: kbqa train --kb my-store -o my-model
    """
    from kbqa.errors import InputError
    from kbqa.ranker.vocabulary import Channels

    try:
        from kbqa.training.pipeline import train_from_public_data
        from kbqa.training.recipe import Recipe
    except ModuleNotFoundError as error:
        raise InputError(
            f"training needs {error.name}; install kbqa with its `train` extra"
        ) from error

    recipe = Recipe(Channels(channels), seed, epochs)
    train_from_public_data(kb, output, recipe, exclude or [], lambda m: typer.echo(m, err=True))
    typer.echo(f"Wrote {output}. Use it with --model {output}")
