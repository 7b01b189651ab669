"""Gets samples ready to train on: links their names, encodes them, and builds the vocabulary."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np
from diskcache import Cache
from numpy.typing import NDArray
from tqdm import tqdm

from kbqa.linking.linker import profile, weigh
from kbqa.linking.question import Name
from kbqa.linking.search import has_exact, search, search_parts, search_text
from kbqa.ranker.relations import VALIDITY_PROPERTY
from kbqa.ranker.vocabulary import Vocabulary
from kbqa.training.targets import Sample
from kbqa.wikidata.items import Item, describe, entity_id
from kbqa.wikidata.kb import Hit, KnowledgeBase
from kbqa.wikidata.names import normalise
from kbqa.wikidata.properties import Property
from query_graph.graph import SUBJECT, VALUE, Hop
from query_graph.terms import with_prefixes
from sememe_kb import SememeKB
from sememe_kb.downloads import cache_dir
from sememe_kb.encoder import Encoder

T = TypeVar("T")

_CHUNK = 200
_DEMONYMS = """SELECT DISTINCT ?place ?word WHERE {
  VALUES ?class { wd:Q6256 wd:Q3624078 wd:Q5107 wd:Q35657 }
  ?place wdt:P31 ?class ; wdt:P1549 ?word .
  FILTER(LANG(?word) = "en")
  FILTER NOT EXISTS { ?place wdt:P576 ?dissolved }
}"""  # Of today's countries, the continents and the US states.
_MIN_IMPLIED = 4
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
    """The word vectors that answering will see. The cache lets a stopped run pick up again."""
    vectors = []
    with Cache(cache_dir() / "training-vectors-1", size_limit=2**32) as cache:
        for sample in tqdm(samples, "Encoding", disable=None):
            question = sample.question
            if question.plain not in cache:
                cache[question.plain] = question.encode(encoder).astype(np.float16).tobytes()
            vectors.append(np.frombuffer(cache[question.plain], np.float16))
    return [v.reshape(len(s.question.words), -1) for s, v in zip(samples, vectors, strict=True)]


def link(
    samples: Sequence[Sample], kb: KnowledgeBase, lexicon: SememeKB
) -> dict[str, dict[str, int]]:
    """Gives each name the candidates that answering would find. Returns the linker's memory."""
    named = [
        (sample, target, target.source, search_text(sample.question, target.source, lexicon))
        for sample in samples
        for target in sample.targets
        if isinstance(target.source, Name)
    ]
    texts = sorted({text for *_, text in named})
    hits: dict[str, list[Hit]] = {}
    for chunk in _chunks(texts, "Searching"):
        exact = search(kb, chunk, "en")
        unknown = {text: found for text, found in exact.items() if not has_exact(text, found)}
        hits |= exact | search_parts(kb, unknown, "en")
    demonyms = _demonyms(kb)
    ids = {hit.id for found in hits.values() for hit in found} | {id for _, id in demonyms}
    items: dict[str, Item] = {}
    for chunk in _chunks(sorted(ids | {t.item for _, t, _, _ in named if t.item}), "Describing"):
        items |= describe(kb, chunk, "en")

    # A generated question picks its namesake at random, so only people's questions say which
    # is the usual one. Generated ones still teach the phrases that search can't find at all.
    meant: defaultdict[str, Counter[str]] = defaultdict(Counter)
    taught, surprising = set(), set()
    for n, (sample, target, _, text) in enumerate(named):
        found = [hit.id for hit in hits[text]]
        is_generated = sample.example.source == "synthetic"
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


def _demonyms(kb: KnowledgeBase) -> list[tuple[str, str]]:
    """Search doesn't know that "Chilean" and "Chileans" stand for Chile."""
    rows = kb.select(with_prefixes(_DEMONYMS))
    words = {(normalise(row["word"].value), entity_id(row["place"])) for row in rows}
    forms = ("{}", "{}s", "{} people")
    return sorted((form.format(word), id) for word, id in words for form in forms if id)


def build_vocabulary(
    samples: Sequence[Sample],
    properties: Sequence[Property],
    memory: dict[str, dict[str, int]],
    kb: KnowledgeBase,
    lexicon: SememeKB,
) -> Vocabulary:
    seen = property_ids(samples)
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
        memory,
    )


def _chunks(values: Sequence[T], title: str) -> Iterable[Sequence[T]]:
    starts = tqdm(range(0, len(values), _CHUNK), title, disable=None)
    return (values[start : start + _CHUNK] for start in starts)
