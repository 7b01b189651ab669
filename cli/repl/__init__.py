"""`kbqa repl`."""

from cli.options import KB, Lang, ModelFolder


def repl(kb: KB = None, lang: Lang = None, model: ModelFolder = None) -> None:
    """Ask questions and follow-ups at a prompt.

    There, /help lists the commands.

    Example: kbqa repl --kb sample
    """
    from cli.repl.prompt import run
    from cli.repl.shell import Shell

    run(Shell(kb, lang, model))
