"""What each line typed at the prompt does."""

from collections.abc import Callable
from concurrent.futures import Future
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import kbqa
from cli import render
from kbqa.errors import InputError, KBQAError
from kbqa.result import Explanation, Result
from kbqa.tidying import language_code, tidy
from kbqa.wikidata import workers
from kbqa.wikidata.quoting import quoted

if TYPE_CHECKING:
    from kbqa import Conversation

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Command:
    run: Callable[[str], None]  # Gets the rest of the line.
    help: str
    argument: str = ""


class Shell:
    def __init__(self, kb: str | None, lang: str | None, model: Path | None) -> None:
        self.out = render.console()
        self.is_done = False
        self._kb, self._lang, self._model = kb, language_code(lang), model
        self._loading: Future[Conversation] | None = None
        self.commands = {
            "/evidence": Command(self._evidence, "The statements behind the answer"),
            "/sparql": Command(self._sparql, "The query, and a link to Wikidata's editor"),
            "/explain": Command(self._explain, "The query graph, the scores and the sememes"),
            "/readings": Command(self._readings, "List the other readings, or pick one", "[N]"),
            "/namesakes": Command(self._namesakes, "List other items so named, or pick one", "[N]"),
            "/all": Command(self._all, "The whole of a long answer"),
            "/lang": Command(self._language, "Show or set the language", "[xx|auto]"),
            "/kb": Command(self._knowledge_base, "Show or change the KB", "[KB]"),
            "/new": Command(self._new, "Forget the conversation"),
            "/help": Command(self._help, "These commands"),
            "/quit": Command(self._quit, "Leave, as Ctrl-D does"),
        }

    def start_loading(self) -> None:
        """The model loads while the user types."""
        self._loading = self._loading or workers.start(partial(self._open, self._kb))

    def handle(self, line: str) -> None:
        """Nothing that goes wrong here ends the session."""
        try:
            self._dispatch(line.strip())
        except KeyboardInterrupt:
            self._say("Cancelled.")
        except BrokenPipeError:
            raise
        except Exception as error:
            is_expected = isinstance(error, KBQAError)
            message = str(error) if is_expected else f"kbqa failed: {quoted(repr(error))}"
            self.out.print(render.plain("Error: ", "bold red") + render.plain(message))
        self.out.print()

    def _dispatch(self, line: str) -> None:
        line = {"help": "/help", "?": "/help", "quit": "/quit", "exit": "/quit"}.get(line, line)
        if not line.startswith("/"):
            asked = tidy(line).text
            result = self._wait(lambda conversation: conversation.ask(line))
            if not asked.endswith(result.question):
                self._say(f"→ {result.question}")
            render.show(self.out, result, explain=False)
            return
        name, _, argument = line.partition(" ")
        matches = [command for command in self.commands if command.startswith(name.lower())]
        if len(matches) != 1:
            choices = f"did you mean {' or '.join(matches)}?" if 1 < len(matches) < 4 else None
            raise InputError(f"there is no command {quoted(name)}; {choices or 'see /help'}")
        self.commands[matches[0]].run(argument.strip())

    def _open(self, kb: str | None) -> "Conversation":
        return kbqa.Conversation(kbqa.KBQA(kb, model=self._model), self._lang)

    def conversation(self) -> "Conversation":
        self.start_loading()
        loading = self._loading
        assert loading
        if loading.exception():
            self._loading = None  # The next line tries again: the network may be back.
        conversation = loading.result()
        conversation.lang = self._lang
        return conversation

    def _wait(self, call: "Callable[[Conversation], T]") -> T:
        with self._spinner():
            return call(self.conversation())

    def _spinner(self) -> AbstractContextManager[object]:
        return self.out.status("") if self.out.is_terminal else nullcontext()

    def _last(self) -> tuple[Result, Explanation]:
        result = self._wait(lambda conversation: conversation.last)
        if not result.explanation:
            raise InputError(f"the last question has no reading: {result.reason}")
        return result, result.explanation

    def _last_answered(self) -> Result:
        result, _ = self._last()
        if not result.sparql:
            raise InputError("the last question was declined; pick one of its /readings")
        return result

    def _say(self, message: str) -> None:
        self.out.print(render.plain(message, "dim"))

    def _evidence(self, _: str) -> None:
        self._last_answered()
        result = self._wait(lambda conversation: conversation.with_evidence())
        if result.evidence is None:
            raise InputError(result.reason)
        render.show_evidence(self.out, result)

    def _sparql(self, _: str) -> None:
        result = self._last_answered()
        render.show_sparql(self.out, f"{result.sparql}")
        self.out.print(render.plain(f"{result.query_url}", "dim"), soft_wrap=True)

    def _explain(self, _: str) -> None:
        render.show_explanation(self.out, *self._last())

    def _readings(self, argument: str) -> None:
        _, explanation = self._last()
        if argument:
            result = self._wait(lambda conversation: conversation.choose_reading(_number(argument)))
            render.show(self.out, result, explain=False)
        else:
            render.show_readings(self.out, explanation)
            self._say("Pick one with /readings N")

    def _namesakes(self, argument: str) -> None:
        result, _ = self._last()
        namesakes = self._wait(lambda conversation: conversation.namesakes())
        if not namesakes:
            self._say("The KB has no other items by these names.")
        elif argument:
            result = self._wait(lambda talk: talk.choose_namesake(_number(argument)))
            render.show(self.out, result, explain=False)
        else:
            render.show_namesakes(self.out, result, namesakes)
            self._say("Pick one with /namesakes N")

    def _all(self, _: str) -> None:
        render.show_answers(self.out, self._last()[0], whole=True)

    def _language(self, argument: str) -> None:
        self._lang = language_code(argument or self._lang)
        self._say(f"Language: {self._lang or 'detected in each question'}")

    def _knowledge_base(self, argument: str) -> None:
        with self._spinner():
            if argument:
                loading = workers.start(partial(self._open, argument))
                loading.result()  # If it fails, the old KB stays.
                self._kb, self._loading = argument, loading
            name = self.conversation().kbqa.kb
        self._say(f"KB: {name}")

    def _new(self, _: str) -> None:
        self.conversation().forget()
        self._say("Forgotten.")

    def _help(self, _: str) -> None:
        self._say('Ask a question, then follow up: "where was he born?", "and in 1990?".')
        rows = [
            (render.plain(f"{name} {command.argument}", "cyan"), render.plain(command.help))
            for name, command in self.commands.items()
        ]
        render.section(self.out, "Commands", render.grid(rows))
        self._say("Tab completes commands and names. Ctrl-C cancels a question.")

    def _quit(self, _: str) -> None:
        self.is_done = True


def _number(text: str) -> int:
    if not (text.isdecimal() and len(text) < 5):
        raise InputError(f"{quoted(text)} is not a number from the list; pick one such as 2")
    return int(text)
