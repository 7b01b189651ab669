"""Making the two packaged files: the KB of predictions, and the model behind `predict`."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from tqdm import tqdm

from sememe_kb.archive import write_archive
from sememe_kb.assembly import assemble
from sememe_kb.atomic import replacing, unused
from sememe_kb.encoder import Encoder
from sememe_kb.kb import PACKAGED_KB
from sememe_kb.senses import Sememe
from sememe_kb.sources.annotations import read_babelsememe, read_definitions
from sememe_kb.spbs.classifiers import TextClassifier
from sememe_kb.spbs.evidence import Signals
from sememe_kb.spbs.fusion import Fusion, batches
from sememe_kb.spbs.lexicon import Lexicon
from sememe_kb.spbs.predictors import Predictor
from sememe_kb.text_model import PACKAGED_MODEL


def train(folder: Path, threads: int = 1, report: Callable[[str], None] = print) -> None:
    """Learn from all of BabelSememe and the other synsets' definitions, and fill a new folder."""
    with replacing(unused(folder)) as draft:
        annotated = read_babelsememe()
        defined = {s: names for s, names in read_definitions().items() if s not in annotated}
        report("Reading and encoding WordNet")
        encoder = Encoder.load(threads)
        lexicon = Lexicon.load(encoder)
        labelled, extra = lexicon.labelled(annotated), lexicon.labelled(defined)
        report("Training the fusion")
        fusion = Fusion(Signals(lexicon), labelled, extra)
        report(f"Predicting {len(lexicon.synsets):,} synsets")
        contents = assemble(lexicon.synsets, predict_all(fusion, lexicon), lexicon.sememes)
        contents.taxonomy = list(lexicon.taxonomy)
        write_archive(contents, draft / PACKAGED_KB.name)
        report("Training the text model")
        TextClassifier(lexicon, labelled + extra, encoder).model.save(draft / PACKAGED_MODEL.name)


def predict_all(predictor: Predictor, lexicon: Lexicon) -> dict[str, tuple[Sememe, ...]]:
    """Each synset's chosen sememes, best first, with their scores as confidences."""
    predictions = {}
    for rows in tqdm(batches(np.arange(len(lexicon.synsets))), disable=None, leave=False):
        synsets, scores = (lexicon.synsets[row] for row in rows), predictor.scores(rows)
        for synset, row, mask in zip(synsets, scores, predictor.choose(scores), strict=True):
            best = sorted(np.flatnonzero(mask).tolist(), key=row.__getitem__, reverse=True)
            predictions[synset.id] = tuple(Sememe(lexicon.sememes[i], float(row[i])) for i in best)
    return predictions
