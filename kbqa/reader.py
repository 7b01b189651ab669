"""From a question's text to its candidate readings: tag, link, rank, generate."""

from collections.abc import Mapping
from dataclasses import replace

from kbqa.linking.languages import LANGUAGES
from kbqa.linking.linker import link
from kbqa.linking.literals import find_literals
from kbqa.linking.question import Question, Span
from kbqa.linking.spelling import corrected
from kbqa.linking.tagger import tag
from kbqa.ranker.model import Model
from kbqa.ranker.parse import Parse
from kbqa.ranker.ranker import Found, Ranker
from kbqa.ranker.relation_cache import load_relations
from kbqa.ranker.words import Words
from kbqa.wikidata.kb import KnowledgeBase
from query_graph.generator import generate
from sememe_kb import SememeKB
from sememe_kb.encoder import Encoder

_LITERAL_LOG_ODDS = 6.0  # A number is all but always there to be used.
_MAX_LITERALS = 4  # No graph has room for more; the rest count as unused.


class Reader:
    def __init__(
        self, kb: KnowledgeBase, model: Model, encoder: Encoder, lexicon: SememeKB
    ) -> None:
        self.kb = kb
        self.model = model
        self.words = Words(lexicon, model.vocabulary.sememes)
        self.relations = load_relations(kb, model, encoder, self.words)
        self._encoder = encoder
        self._lexicon = lexicon
        self._tagger = model.session("tagger")
        self._ranker = Ranker(model, self.relations, self.words)

    def read(
        self, question: Question, lang: str | None, pinned: Mapping[Span, str] | None = None
    ) -> Parse:
        """`lang` is detected if None. `pinned` gives words known to name an item, with its id."""
        pinned = pinned or {}
        vectors = question.encode(self._encoder)
        tags = tag(self._tagger, question, vectors).with_names(pinned)
        spoken = (lang or "").partition("-")[0]
        question = replace(question, lang=spoken if spoken in LANGUAGES else tags.lang)
        lang = lang or question.lang
        if question.lang == "en":
            words = corrected(question, tags, self.model.vocabulary.common_words, self._lexicon)
            if words != question.words:
                vectors = question.respelled(words).encode(self._encoder)
                tags = tag(self._tagger, question, vectors).with_names(pinned)
                question = replace(question, words=words)
        literals = find_literals(question)
        memory = self.model.vocabulary.memory.get(question.lang, {})
        links = link(self.kb, question, tags.names, self._lexicon, memory, lang, pinned)
        found = [
            Found(*name, some) for name, some in zip(tags.names.items(), links, strict=True) if some
        ]
        if not found:
            return Parse(question, tags, literals, [])
        found += [Found(literal, _LITERAL_LOG_ODDS) for literal in literals[:_MAX_LITERALS]]
        mentions = self._ranker.rank(question, vectors, found)
        return Parse(question, tags, literals, generate(mentions, self.relations))
