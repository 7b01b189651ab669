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
    """Build a store from RDF files. A store that is there is replaced once the new one is whole.

    Example: kbqa kb load my-store items.ttl.gz properties.ttl.gz
    """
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


@app.command()
def info(
    kb: Annotated[
        str | None,
        typer.Option(help="wikidata, sample, a store, an RDF file or an endpoint's URL."),
    ] = None,
) -> None:
    """Check that a KB can be reached, searched and queried.

    Example: kbqa kb info --kb sample
    """
    from kbqa.wikidata.checks import examine

    failed = False
    for finding in examine(kb):
        line = f"{finding.topic:<12} {finding.detail}"
        if finding.passed is None:
            typer.echo(f"{'':<7}{line}")
        elif finding.passed:
            typer.echo(
                f"{typer.style('ok', fg='green')}     {line} ({finding.seconds * 1000:.0f} ms)"
            )
        else:
            typer.echo(f"{typer.style('FAILED', fg='red')} {line}")
            failed = True
    raise typer.Exit(1 if failed else 0)


@app.command()
def clear_cache() -> None:
    """Forget the cached replies of Wikidata and other endpoints.

    Example: kbqa kb clear-cache
    """
    from kbqa.wikidata.remote import cache

    cache.clear_cache()
    typer.echo(f"Cleared {cache.cache_folder()}")
