"""Gets samples ready to train on: links their names, encodes them, and builds the vocabulary."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np
from diskcache import Cache
from numpy.typing import NDArray
from tqdm import tqdm

from kbqa.linking.linker import Memory, profile, weigh
from kbqa.linking.question import Name
from kbqa.linking.search import best_spelling, has_exact, search, search_parts, spellings
from kbqa.linking.spelling import MIN_LETTERS
from kbqa.ranker.relations import VALIDITY_PROPERTY
from kbqa.ranker.vocabulary import Vocabulary
from kbqa.training.demonyms import demonyms_in
from kbqa.training.targets import Sample, Target
from kbqa.wikidata.items import Item, describe
from kbqa.wikidata.kb import Hit, KnowledgeBase
from kbqa.wikidata.names import normalise
from kbqa.wikidata.properties import Property
from query_graph import equivalents
from query_graph.graph import SUBJECT, VALUE, Hop
from sememe_kb import SememeKB
from sememe_kb.downloads import cache_dir
from sememe_kb.encoder import Encoder, Encoding

T = TypeVar("T")

_CHUNK = 200
_MIN_IMPLIED = 4
_MIN_COMMON_WORD = 20
_MIN_PROFILE_TOKEN = 12


def property_ids(samples: Iterable[Sample]) -> set[str]:
    return {id for hop in gold_hops(samples) for id in (hop.property, *hop.qualifiers())}


def gold_hops(samples: Iterable[Sample]) -> Counter[Hop]:
    hops: Counter[Hop] = Counter()
    for sample in samples:
        hops.update(hop for target in sample.targets for hop in target.hops.values())
        hops.update(sample.implied.path if sample.implied else ())
    return hops


def encode(samples: Sequence[Sample], encoder: Encoder) -> list[NDArray[np.float16]]:
    """Each question's word vectors. The cache lets a stopped run pick up again."""
    with Cache(cache_dir() / "training-vectors-1", eviction_policy="none") as cache:
        new = [sample.question for sample in samples if sample.question.plain not in cache]
        texts = [question.encoded_text for question in new]
        for n, pieces in tqdm(encoder.encode_batched(texts), "Encoding", len(new), disable=None):
            encoding = Encoding(pieces[1:-1], encoder.tokenise(texts[n])[1])
            cache[new[n].plain] = new[n].pool(encoding).astype(np.float16).tobytes()
        vectors = [np.frombuffer(cache[sample.question.plain], np.float16) for sample in samples]
    return [v.reshape(len(s.question.words), -1) for s, v in zip(samples, vectors, strict=True)]


def link(samples: Sequence[Sample], kb: KnowledgeBase, lexicon: SememeKB) -> dict[str, Memory]:
    """Gives each name the candidates that answering would find. Returns the linker's memory."""
    return {
        lang: _link([s for s in samples if s.question.lang == lang], kb, lexicon, lang)
        for lang in sorted({sample.question.lang for sample in samples})
    }


def _link(samples: Sequence[Sample], kb: KnowledgeBase, lexicon: SememeKB, lang: str) -> Memory:
    spelled = [
        (sample, target, target.source, spellings(sample.question, target.source, lexicon))
        for sample in samples
        for target in sample.targets
        if isinstance(target.source, Name)
    ]
    hits: dict[str, list[Hit]] = {}
    for chunk in _chunks(sorted({text for *_, some in spelled for text in some}), "Searching"):
        hits |= search(kb, chunk, lang)
    demonyms = demonyms_in(lang, kb, lexicon)
    adjectives = dict(demonyms)
    named = [
        (s, t, name, best_spelling(options, hits, adjectives)) for s, t, name, options in spelled
    ]
    unknown = sorted({text for *_, text in named if not has_exact(text, hits[text])})
    for chunk in _chunks(unknown, "Searching"):
        hits |= search_parts(kb, {text: hits[text] for text in chunk}, lang)
    ids = {hit.id for *_, text in named for hit in hits[text]} | {id for _, id in demonyms}
    items: dict[str, Item] = {}
    for chunk in _chunks(sorted(ids | {t.item for _, t, _, _ in named if t.item}), "Describing"):
        items |= describe(kb, chunk, lang)

    # A generated question picks its namesake at random, so only people's questions say which
    # is the usual one. Generated ones still teach the phrases that search can't find at all.
    meant: defaultdict[str, Counter[str]] = defaultdict(Counter)
    taught, surprising = set(), set()
    for n, (sample, target, _, text) in enumerate(named):
        found = [hit.id for hit in hits[text]]
        is_generated = sample.example.source in ("synthetic", "foreign")
        if target.item in items and not (is_generated and target.item in found):
            meant[normalise(text)][str(target.item)] += 1
            taught.add(n)
            if found[:1] != [target.item]:
                surprising.add(normalise(text))
    for text, place in demonyms:
        meant[text][place] += 2
        surprising.add(text)
    memory = {text: dict(meant[text]) for text in sorted(surprising)}

    for n, (sample, target, name, text) in enumerate(named):
        if target.item not in items and sample.example.source in ("simplequestions", "lcquad"):
            continue  # Mostly obscure items that a partial KB lacks: they'd teach it to give up.
        counts = Counter(memory.get(normalise(text), {}))
        counts[str(target.item)] -= n in taught  # Or it would be remembering its own answer.
        is_telling = any(id != hit.id for id in +counts for hit in hits[text][:1]) or not hits[text]
        target.links = weigh(
            sample.question, name, text, hits[text], +counts if is_telling else {}, items
        )
    return memory


def build_vocabulary(
    samples: Sequence[Sample],
    properties: Sequence[Property],
    memory: dict[str, Memory],
    kb: KnowledgeBase,
    lexicon: SememeKB,
) -> Vocabulary:
    seen = property_ids(samples) | equivalents.PROPERTIES
    hops = set(gold_hops(samples))
    for hop in list(hops):  # A qualifier that serves one way round serves the others too.
        for qualifier in hop.qualifiers():
            around = (Hop(hop.property, role, qualifier) for role in (SUBJECT, VALUE))
            hops.update(way for outward in around for way in (outward, outward.reversed()))
    implied = Counter(sample.implied for sample in samples if sample.implied)
    common = [branch for branch, count in implied.most_common() if count >= _MIN_IMPLIED]
    labelled = describe(kb, (str(branch.anchor) for branch in common), "en")
    tokens = Counter(
        token
        for sample in samples
        for target in sample.targets
        for link in target.links
        for token in profile(link.item)
    )
    return Vocabulary(
        (VALIDITY_PROPERTY, *(replace(p, aliases=()) for p in properties if p.id in seen)),
        tuple(sorted(hops)),
        tuple(lexicon.sememe_names),
        tuple(sorted(token for token, count in tokens.items() if count >= _MIN_PROFILE_TOKEN)),
        tuple(branch for branch in common if branch.anchor in labelled and not branch.reference),
        {id: item.label for id, item in sorted(labelled.items())},
        _common_words(samples),
        memory,
    )


def _common_words(samples: Sequence[Sample]) -> tuple[str, ...]:
    counts: Counter[str] = Counter()
    for sample in (sample for sample in samples if sample.question.lang == "en"):
        names = [t.source.span for t in sample.targets if t.item and not _is_class(t)]
        counts.update(
            word
            for place, word in enumerate(sample.question.words)
            if not any(start <= place < end for start, end in names)
        )
    frequent = (word for word, count in counts.most_common() if count >= _MIN_COMMON_WORD)
    return tuple(word for word in frequent if word.isalpha() and len(word) >= MIN_LETTERS - 1)


def _is_class(target: Target) -> bool:
    return isinstance(target.source, Name) and target.source.is_class


def _chunks(values: Sequence[T], title: str) -> Iterable[Sequence[T]]:
    starts = tqdm(range(0, len(values), _CHUNK), title, disable=None)
    return (values[start : start + _CHUNK] for start in starts)
