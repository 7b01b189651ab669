"""`kbqa kb`: building and checking knowledge bases."""

from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer(help="Build and check knowledge bases.", no_args_is_help=True)


@app.command()
def load(
    store: Annotated[Path, typer.Argument(help="A new folder, or a store to replace.")],
    files: Annotated[list[Path], typer.Argument(help="Wikidata RDF: .ttl or .nt, or .gz or .bz2.")],
) -> None:
    """Build a store from RDF files. A store that is there is replaced once the new one is whole."""
    from rich.console import Console
    from rich.progress import Progress, TimeElapsedColumn

    from kbqa.wikidata.store import build_store

    console = Console(stderr=True)
    columns = (*Progress.get_default_columns(), TimeElapsedColumn())
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        size = sum(file.stat().st_size for file in files if file.is_file())
        reading = bar.add_task("Loading triples", total=size)

        def on_indexing() -> None:
            bar.update(reading, completed=size)
            bar.add_task("Indexing names", total=None)

        names = build_store(store, files, lambda read: bar.advance(reading, read), on_indexing)
    typer.echo(f"Built {store}, with {names:,} names. Ask it with --kb {store}")
