"""A series of questions to one answerer."""

from collections import deque
from dataclasses import replace

from kbqa.answerer import KBQA
from kbqa.conversation import fragments, pronouns
from kbqa.conversation.turns import Request, Turn, Unresolved
from kbqa.errors import InputError, KBError
from kbqa.result import Entity, Result, Status
from kbqa.tidying import language_code, tidy

_REMEMBERED = 6


class Conversation:
    """Understands English follow-ups. A result's `question` is the one that was in fact asked.

    Each result carries its explanation. A conversation belongs to one thread.
    """

    def __init__(self, kbqa: KBQA, lang: str | None = None) -> None:
        self.kbqa = kbqa
        self.lang = language_code(lang)
        self._turns: deque[Turn] = deque(maxlen=_REMEMBERED)

    @property
    def last(self) -> Result:
        """The latest result that was neither an error nor an unclear follow-up."""
        return self._last_turn().result

    def ask(self, question: str) -> Result:
        text = tidy(question).text
        try:
            with self.kbqa.knowledge_base.deadline():
                turn = self._turn(text)
        except Unresolved as doubt:
            return Result(text, Status.NOT_UNDERSTOOD, self.kbqa.kb, reason=str(doubt))
        except KBError as error:
            return Result(text, Status.ERROR, self.kbqa.kb, reason=str(error))
        if turn.result.status != Status.ERROR:
            self._turns.append(turn)
        return turn.result

    def with_evidence(self) -> Result:
        """The last result again, with its evidence."""
        return self._answer(self._last_turn().request, evidence=True).result

    def choose_reading(self, number: int) -> Result:
        """Answer by one of the last explanation's readings, counted from 1."""
        return self._revise(replace(self._last_turn().request, reading=number))

    def namesakes(self) -> list[Entity]:
        """What else the last question's names may denote."""
        turn = self._last_turn()
        # A name that is settled isn't looked up, so its rivals are those of the bare question.
        bare = self._answer(Request(turn.request.question)) if turn.request.items else turn
        if bare.result.status == Status.ERROR:
            raise KBError(bare.result.reason)
        others = bare.result.explanation.namesakes if bare.result.explanation else ()
        taken = turn.names().values()
        return [each for each in (*bare.result.entities, *others) if each.id not in taken]

    def choose_namesake(self, number: int) -> Result:
        """Answer about one of `namesakes`, counted from 1."""
        turn, namesakes = self._last_turn(), self.namesakes()
        if not 1 <= number <= len(namesakes):
            raise InputError(f"there is no namesake {number}; the question has {len(namesakes)}")
        chosen = namesakes[number - 1]
        name = turn.result.question[chosen.start : chosen.end]
        items = {
            old: id for old, id in turn.request.items.items() if old not in name and name not in old
        }
        items[name] = chosen.id
        return self._revise(replace(turn.request, items=items, reading=None, hint=None))

    def forget(self) -> None:
        self._turns.clear()

    def _last_turn(self) -> Turn:
        if not self._turns:
            raise InputError("nothing has been asked yet; ask a question first")
        return self._turns[-1]

    def _revise(self, request: Request) -> Result:
        turn = self._answer(request)
        if turn.result.status != Status.ERROR:
            self._turns[-1] = turn
        return turn.result

    def _answer(self, request: Request, evidence: bool = False) -> Turn:
        result = self.kbqa.ask(
            request.question,
            self.lang,
            explain=True,
            evidence=evidence,
            items=request.items,
            reading=request.reading,
        )
        if request.hint and not result.answers:
            result = replace(result, reason=f"{result.reason}; {request.hint}")
        return Turn(request, result)

    def _turn(self, text: str) -> Turn:
        rest, is_fragment = fragments.split_lead(text)
        if is_fragment and not self._turns:
            raise Unresolved("there is no earlier question to go on from; ask this one in full")
        kb = self.kbqa.knowledge_base
        if found := pronouns.find_pronouns(rest):
            if is_fragment and found[0].start() == 0:  # "And his wife?"
                return self._turn(f"What is {rest[0].lower()}{rest[1:]}")
            if not pronouns.opens_question(found[0]):
                as_typed = self._answer(Request(rest))
                if pronouns.is_bound(found[0], as_typed.result.entities) or not self._turns:
                    return as_typed
            return self._answer(pronouns.resolve(found[0], self._turns, kb))
        if is_fragment:
            earlier = self._turn_to_retime() if fragments.is_time(rest) else self._turns[-1]
            return self._answer(fragments.complete(rest, earlier, kb))
        return self._answer(Request(rest))

    def _turn_to_retime(self) -> Turn:
        """A new year skips follow-ups about timeless facts, such as a birthplace."""
        last = self._turns[-1]
        for turn in reversed(self._turns):
            if fragments.has_time(turn):
                return turn if turn is last or not self._is_dated(last) else last
            if not turn.request.is_follow_up:
                break
        return last

    def _is_dated(self, turn: Turn) -> bool:
        evidence = self._answer(turn.request, evidence=True).result.evidence
        return not evidence or any(
            qualifier.value.kind == "date" for each in evidence for qualifier in each.qualifiers
        )
