"""The answerer: a question in, a result out."""

from dataclasses import replace
from pathlib import Path

from kbqa.doubts import doubt, why_no_reading
from kbqa.errors import InputError, KBError, ModelError
from kbqa.explanation import entities, explain, wording
from kbqa.linking.question import Question
from kbqa.ranker.model import Model
from kbqa.ranker.parse import Parse
from kbqa.reader import Reader
from kbqa.result import Result, Status
from kbqa.verdict import Verdict, decide
from kbqa.wikidata.connect import open_kb
from query_graph.sparql import to_sparql
from query_graph.terms import LANGUAGE
from sememe_kb import SememeKB
from sememe_kb.encoder import Encoder
from sememe_kb.errors import SememeKBError


class KBQA:
    """Answers questions from one KB.

    `kb` is "wikidata", "sample", a store's folder, an RDF file or an endpoint's URL; by default
    KBQA_KB, else "wikidata". `model` is a folder that `kbqa train` wrote.
    """

    def __init__(self, kb: str | Path | None = None, *, model: str | Path | None = None) -> None:
        opened, trained = open_kb(kb), Model.load(model)
        try:
            self._reader = Reader(opened, trained, Encoder.load(), SememeKB.open())
        except SememeKBError as error:
            raise ModelError(str(error)) from error

    @property
    def kb(self) -> str:
        """The KB's name."""
        return self._reader.kb.name

    def ask(self, question: str, lang: str | None = None, *, explain: bool = False) -> Result:
        """Raises `QuestionError` for an empty or overlong question.

        If the KB fails, the result has the status `error`. `lang` is the language to look names
        up and label answers in.
        """
        parsed, code = Question.parse(question), (lang or "en").strip().lower()
        if not LANGUAGE.fullmatch(code):
            raise InputError(f"{lang!r} is not a language code; use one such as en or de")
        reader = self._reader
        try:
            with reader.kb.deadline():
                parse = reader.read(parsed, code)
                if not parse.readings or parse.tags.readable < 0:
                    return Result(
                        question, Status.NOT_UNDERSTOOD, self.kb, reason=why_no_reading(parse)
                    )
                verdict = decide(parse, reader.model.decision, reader.kb, reader.relations, code)
        except KBError as error:
            return Result(question, Status.ERROR, self.kb, reason=str(error))
        return self._result(parse, verdict, explain)

    def _result(self, parse: Parse, verdict: Verdict, with_explanation: bool) -> Result:
        relations, vocabulary = self._reader.relations, self._reader.model.vocabulary
        best = verdict.ranking[0].reading
        result = Result(
            parse.question.text,
            Status.ANSWERED,
            self.kb,
            reading=wording(best, relations, vocabulary).line(),
            confidence=round(verdict.confidence, 3),
            entities=entities(parse, best),
            explanation=explain(parse, verdict, relations, vocabulary)
            if with_explanation
            else None,
        )
        if reason := doubt(parse, verdict):
            return replace(result, status=Status.NOT_UNDERSTOOD, reason=reason)
        result = replace(result, sparql=to_sparql(best.graph, relations))
        answers, truncated = verdict.outcome
        if not answers:
            return replace(result, status=Status.NO_DATA, reason="the KB holds no such fact")
        return replace(result, answers=answers, truncated=truncated)
