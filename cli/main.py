"""The `kbqa` command. Subcommands import their machinery late, to keep `--help` quick."""

import typer

from cli import ask, batch, evaluate, kb, repl, sememes_build, train

app = typer.Typer(
    help="Answer plain-language questions from Wikidata.\n\n"
    'Example: kbqa ask "Who was US president in 1971?" --kb sample',
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,  # Importing Rich would nearly double the time that `--help` takes.
    pretty_exceptions_enable=False,
)
app.command()(ask.ask)
app.command()(repl.repl)
app.command()(batch.batch)
app.command("eval")(evaluate.evaluate)
app.command()(train.train)
app.add_typer(kb.app, name="kb")
app.add_typer(sememes_build.app, name="sememes")


def main() -> None:
    try:
        app()
    except Exception as error:
        from cli.text import printable
        from kbqa.errors import KBQAError
        from sememe_kb.errors import SememeKBError

        if not isinstance(error, KBQAError | SememeKBError | OSError):
            raise
        typer.echo(f"error: {printable(str(error))}", err=True)
        raise SystemExit(1) from None
