"""The `kbqa` command. Subcommands import their machinery late, to keep `--help` quick."""

import typer

from cli import ask, batch, evaluate, kb, repl, train

app = typer.Typer(
    help="Answer plain-language questions from Wikidata.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command()(ask.ask)
app.command()(repl.repl)
app.command()(batch.batch)
app.command("eval")(evaluate.evaluate)
app.command()(train.train)
app.add_typer(kb.app, name="kb")


def main() -> None:
    from kbqa.errors import KBQAError
    from sememe_kb.errors import SememeKBError

    try:
        app()
    except (KBQAError, SememeKBError) as error:
        typer.echo(f"error: {error}", err=True)
        raise SystemExit(1) from None
