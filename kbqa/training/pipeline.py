"""Trains a model from examples: the tagger, the ranker, then the decision."""

import json
import random
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import torch
from torch import nn

from kbqa.datasets.example import Example
from kbqa.errors import InputError
from kbqa.ranker.decision import Decision
from kbqa.ranker.model import Model
from kbqa.ranker.relations import VALIDITY_PROPERTY, Relations, text_vectors
from kbqa.ranker.vocabulary import Vocabulary
from kbqa.ranker.words import Words
from kbqa.reader import Reader
from kbqa.training import corpus
from kbqa.training.batches import Batcher, Encoded, RelationSampler
from kbqa.training.calibration import calibrate
from kbqa.training.channels import SEMEME_SIZE
from kbqa.training.export import export
from kbqa.training.fitting import Report, fit, ranker_loss, tagger_loss
from kbqa.training.ranker_net import RankerNet, RelationNet
from kbqa.training.recipe import Recipe, draw_epochs, gather, split
from kbqa.training.tagger_net import TaggerNet
from kbqa.training.targets import Sample, to_sample
from kbqa.wikidata.connect import open_kb
from kbqa.wikidata.kb import KnowledgeBase
from kbqa.wikidata.properties import Property, read_properties
from query_graph.graph import backward
from query_graph.schema import Datatype
from sememe_kb import SememeKB
from sememe_kb.encoder import Encoder

_MIN_SAMPLES = 50


def train_from_public_data(
    kb: str | None, folder: Path, recipe: Recipe, excluded: Sequence[Path], report: Report
) -> None:
    _check_destination(folder)
    opened = open_kb(kb)
    barred = [question for path in excluded for question in _questions_in(path)]
    report("Reading the public questions, and generating more")
    train(gather(opened, recipe.seed, barred), opened, folder, recipe, report)


def _questions_in(path: Path) -> list[str]:
    try:
        lines = path.read_text(encoding="utf-8-sig").split("\n")
        return [json.loads(line)["question"] for line in lines if line.strip()]
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(f'{path} must be JSON Lines with a "question" on each line') from error


def _check_destination(folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} is in use; name a new folder for the model")
    folder.parent.mkdir(parents=True, exist_ok=True)


def train(
    examples: Sequence[Example], kb: KnowledgeBase, folder: Path, recipe: Recipe, report: Report
) -> None:
    """Writes the model to `folder`, which appears only once it is whole."""
    rng, encoder, lexicon = random.Random(recipe.seed), Encoder.load(), SememeKB.open()
    torch.manual_seed(recipe.seed)
    torch.use_deterministic_algorithms(True)  # Or threads add up gradients in any order.
    samples = [sample for sample in map(to_sample, examples) if sample]
    properties = read_properties(kb, also=corpus.property_ids(samples))
    samples = _expressible(samples, [VALIDITY_PROPERTY, *properties])
    if sum(bool(sample.targets) for sample in samples) < _MIN_SAMPLES:
        raise InputError(f"{kb.name} fits too few training questions; name a larger KB with --kb")
    training, held_out = split(((s.example.source, s) for s in samples), recipe.epochs, rng)
    report(f"Training on {len(training):,} questions, with {len(held_out):,} held out")

    memory = corpus.link(training, kb, lexicon)
    vocabulary = corpus.build_vocabulary(training, properties, memory, kb, lexicon)
    described = [VALIDITY_PROPERTY, *properties]
    vectors = dict(zip((p.id for p in described), text_vectors(described, encoder), strict=True))
    words = Words(lexicon, vocabulary.sememes)
    relations = Relations(properties, vectors, vocabulary, words)
    batcher = Batcher(relations, vocabulary, words)

    def encode(some: Sequence[Sample]) -> list[Encoded]:
        return list(map(batcher.encode, some, corpus.encode(some, encoder)))

    encoded = encode(training)
    hops = set(relations.hops)
    watched = encode([sample for sample in held_out if hops.issuperset(corpus.gold_hops([sample]))])
    sources = (sample.example.source for sample in training)
    epochs = draw_epochs(zip(sources, encoded, strict=True), recipe.epochs)

    tagger = TaggerNet()
    half = epochs[: (len(epochs) + 1) // 2]  # The tagger learns sooner.
    fit("Tagger", tagger, lambda batch: tagger_loss(tagger, batch), half, watched, rng, report)

    sampler = RelationSampler(relations, _readable(encoded), recipe.seed)
    relation_net, ranker = RelationNet(vocabulary), RankerNet(vocabulary, recipe.channels)
    ranker.sememe.sememes.weight.data[1:] = _sememe_vectors(vocabulary, encoder)
    fit(
        "Ranker",
        nn.ModuleList([relation_net, ranker]),
        lambda batch: ranker_loss(relation_net, ranker, sampler.tensors(batch)),
        list(map(_readable, epochs)),
        _readable(watched),
        rng,
        report,
    )

    with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".partial-") as scratch:
        model = Model(Path(scratch, "model"), recipe.channels, vocabulary, vectors, Decision())
        model.folder.mkdir()
        export(model.folder, tagger, relation_net, ranker, sampler.tensors(_readable(encoded)[:1]))
        decision = calibrate(Reader(kb, model, encoder, lexicon), held_out)
        replace(model, decision=decision).save()
        model.folder.replace(folder)


def _expressible(samples: Sequence[Sample], properties: Sequence[Property]) -> list[Sample]:
    """Those whose properties the KB has, and that never start a hop from a piece of text."""
    ids = {property.id for property in properties}
    barred = {backward(p.id) for p in properties if p.datatype == Datatype.TEXT}
    return [
        sample
        for sample in samples
        if corpus.property_ids([sample]) <= ids and barred.isdisjoint(corpus.gold_hops([sample]))
    ]


def _readable(samples: Sequence[Encoded]) -> list[Encoded]:
    return [sample for sample in samples if len(sample.hops)]


def _sememe_vectors(vocabulary: Vocabulary, encoder: Encoder) -> torch.Tensor:
    """Sememes start out as near to each other as their names are."""
    names = torch.from_numpy(encoder.embed([s.replace("|", " ") for s in vocabulary.sememes]))
    centred = names - names.mean(dim=0)
    components: torch.Tensor = torch.linalg.svd(centred, full_matrices=False).U[:, :SEMEME_SIZE]
    return 0.3 * components / components.std()
