"""The answerer: a question in, a result out."""

import re
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Self

from kbqa.doubts import doubt, why_no_reading
from kbqa.errors import InputError, KBError, ModelError, QuestionError
from kbqa.evidence.claims import MAX_WITNESSES, find_claims, qualifiers_used
from kbqa.evidence.statements import fetch_statements
from kbqa.explanation import Explainer
from kbqa.linking.question import Question, Span
from kbqa.ranker.model import Model
from kbqa.ranker.parse import Parse
from kbqa.reader import Reader
from kbqa.result import Result, Status
from kbqa.streams import ordered_map
from kbqa.tidying import Tidied, language_code, tidy
from kbqa.verdict import decide
from kbqa.wikidata.connect import open_kb
from kbqa.wikidata.execution import execute
from kbqa.wikidata.kb import KnowledgeBase
from query_graph.graph import Form, QueryGraph
from query_graph.sparql import to_sparql
from query_graph.terms import ID
from sememe_kb import SememeKB
from sememe_kb.encoder import Encoder
from sememe_kb.errors import SememeKBError


class KBQA:
    """Answers questions from one KB. Threads may share it.

    `kb` is "wikidata", "sample", a store's folder, an RDF file or an endpoint's URL; by default
    KBQA_KB, else "wikidata". `model` is a folder that `kbqa train` wrote.
    """

    def __init__(self, kb: str | Path | None = None, *, model: str | Path | None = None) -> None:
        opened, trained = open_kb(kb), Model.load(model)
        try:
            self._reader = Reader(opened, trained, Encoder.load(), SememeKB.open())
        except SememeKBError as error:
            raise ModelError(str(error)) from error
        except (OSError, sqlite3.Error) as error:
            raise ModelError(
                f"can't use the cache ({error}); set KBQA_CACHE to a folder that can be written"
            ) from error

    @classmethod
    def from_reader(cls, reader: Reader) -> Self:
        """For experiments that swap a part of the pipeline."""
        answerer = cls.__new__(cls)
        answerer._reader = reader
        return answerer

    def __repr__(self) -> str:
        return f"KBQA(kb={self.kb!r})"

    @property
    def kb(self) -> str:
        """The KB's name."""
        return self._reader.kb.name

    @property
    def knowledge_base(self) -> KnowledgeBase:
        return self._reader.kb

    @property
    def model(self) -> Path:
        """The model's folder."""
        return self._reader.model.folder

    def ask(
        self,
        question: str,
        lang: str | None = None,
        *,
        explain: bool = False,
        evidence: bool = False,
        items: Mapping[str, str] | None = None,
        reading: int | None = None,
    ) -> Result:
        """Answer one question. If the KB fails, the result has the status `error`.

        `lang` is the question's language, if it is not to be detected. `evidence` costs up to two
        more queries. `items` says what names in the question denote: `{"Georgia": "Q1428"}`.
        `reading` answers by that one of `explanation.readings`, counted from 1.

        Raises `QuestionError` for an empty or overlong question.
        """
        tidied, code = tidy(question), language_code(lang)
        parsed = Question.parse(tidied.text)
        pinned = {_locate(name, id, parsed): id for name, id in (items or {}).items()}
        try:
            with self._reader.kb.deadline():
                parse = self._reader.read(parsed, code, pinned)
                code = code or parse.question.lang
                if not parse.readings or (parse.tags.readable < 0 and not reading):
                    reason = why_no_reading(parse)
                    return Result(
                        question, Status.NOT_UNDERSTOOD, self.kb, reason=reason, lang=code
                    )
                result, graph = self._answer(tidied, parse, code, reading, explain)
        except KBError as error:
            return Result(question, Status.ERROR, self.kb, reason=str(error))
        return self._with_evidence(result, graph, code) if evidence else result

    def ask_many(
        self,
        questions: Iterable[str],
        lang: str | None = None,
        *,
        explain: bool = False,
        evidence: bool = False,
        parallel: int = 1,
    ) -> Iterator[Result]:
        """A result for each question, in order. Questions are read only as results are taken.

        A question that `ask` would refuse gets the status `error`. `parallel` is how many
        questions may be under way, which pays on a remote KB.
        """
        if isinstance(questions, str):
            raise InputError("ask_many takes a list of questions; use ask for a single one")
        code = language_code(lang)

        def answer(question: str) -> Result:
            try:
                return self.ask(question, code, explain=explain, evidence=evidence)
            except QuestionError as error:
                return Result(str(question), Status.ERROR, self.kb, reason=str(error))

        return ordered_map(answer, questions, parallel)

    def _answer(
        self, tidied: Tidied, parse: Parse, lang: str, chosen: int | None, explain: bool
    ) -> tuple[Result, QueryGraph]:
        kb, model, relations = self._reader.kb, self._reader.model, self._reader.relations
        verdict = decide(parse, model.decision, kb, relations, lang)
        if chosen is None:
            best, outcome = verdict.ranking[0].reading, verdict.outcome
            confidence, reason = (
                verdict.confidence,
                doubt(parse, verdict, model.vocabulary.common_words),
            )
        elif 1 <= chosen <= len(verdict.ranking):
            ranked = verdict.ranking[chosen - 1]
            best, confidence, reason = ranked.reading, ranked.probability, None
            outcome = execute(kb, best.graph, relations, lang)
        else:
            raise InputError(
                f"there is no reading {chosen}; choose from 1 to {len(verdict.ranking)}"
            )
        explainer = Explainer(tidied, parse, relations, model.vocabulary, self._reader.words)
        result = Result(
            tidied.typed,
            Status.NOT_UNDERSTOOD,
            self.kb,
            reading=explainer.wording(best).line(),
            confidence=round(confidence, 3),
            entities=explainer.entities(best),
            reason=reason,
            explanation=explainer.explanation(best, verdict) if explain else None,
            lang=lang,
        )
        if not reason:
            result = replace(
                result,
                status=Status.ANSWERED if outcome.answers else Status.NO_DATA,
                answers=outcome.answers,
                truncated=outcome.truncated,
                sparql=outcome.sparql or to_sparql(best.graph, relations),
                reason=None if outcome.answers else outcome.absence or "the KB holds no such fact",
            )
        return result, best.graph

    def _with_evidence(self, result: Result, graph: QueryGraph, lang: str) -> Result:
        if not result.answers:
            return replace(result, evidence=())
        kb, relations = self._reader.kb, self._reader.relations
        try:
            with kb.deadline():
                claims = find_claims(kb, graph, result.answers, relations)
                statements = fetch_statements(kb, claims, qualifiers_used(graph), relations, lang)
        except KBError as error:  # The answer stands.
            return replace(result, reason=f"the evidence could not be fetched: {error}")
        found = int(result.answers[0].value) if graph.form == Form.COUNT else len(result.answers)
        note = (
            f"the evidence covers {MAX_WITNESSES} of {found:,}" if found > MAX_WITNESSES else None
        )
        return replace(result, evidence=statements, reason=note)


def _locate(name: str, id: str, question: Question) -> Span:
    """The words of the question that spell `name`."""
    if not ID.fullmatch(id):
        raise InputError(f"{id!r} is not an item id; use one such as Q42")
    spelling = re.escape(Question.parse(tidy(name).text).plain)
    for match in re.finditer(spelling, question.plain):
        words = question.word_range(match.span())
        if words and question.characters(words) == match.span():
            return words
    raise InputError(f"{name!r} is not in the question; spell it as the question does")
