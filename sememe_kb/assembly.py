"""Putting a KB together from the wordnets and a set of predictions."""

import tomllib
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from sememe_kb.archive import Contents, Word
from sememe_kb.senses import Origin, Sememe, Sense
from sememe_kb.sources import omw, wordnet

FUNCTION_WORDS = Path(__file__).parent / "data" / "function-words.toml"
FUNCTION_WORD_WEIGHT = 9_000_000  # Above every other sense: "who" is not the WHO.
NOTICE = """\
The words and glosses in this file come from the wordnets below, and stay under their licences.
The names of the sememes are HowNet's (Dong and Dong; OpenHowNet, MIT licence). Sememes marked
"predicted" are the output of models trained on BabelSememe (Qi et al. 2020, MIT licence) and
on the HowNet definitions published with STG (github.com/thunlp/STG).

"""


def assemble(
    synsets: Sequence[wordnet.Synset],
    predictions: Mapping[str, tuple[Sememe, ...]],
    sememe_names: Sequence[str],
) -> Contents:
    contents = Contents(
        sememe_names=list(sememe_names),
        senses={s.id: Sense(s.id, Origin.PREDICTED, predictions[s.id]) for s in synsets},
        glosses={synset.id: synset.gloss for synset in synsets},
        words=_words(synsets),
        irregular=wordnet.read_irregular_forms(),
        notice=NOTICE + omw.licence_notices(),
    )
    _add_function_words(contents)
    return contents


def _words(synsets: Sequence[wordnet.Synset]) -> dict[str, list[Word]]:
    counts = wordnet.read_sense_counts()
    words: dict[str, list[Word]] = {"en": []}
    frequency: Counter[str] = Counter()
    for synset in synsets:
        for lemma in synset.lemmas:
            count, number = counts[lemma.lower(), synset.id]
            frequency[synset.id] += count
            # WordNet's sense numbers order the senses that SemCor can't tell apart.
            words["en"].append(Word(lemma, synset.id, 100 * count + max(0, 99 - number)))

    # Other languages have no counts. Wordnets made by machine have stray entries, so agreement
    # between sources comes first, and then how common the sense is in English.
    known = {synset.id for synset in synsets}
    for lang in omw.PROJECTS:
        words[lang] = [
            Word(word, synset, 1000 * (votes - 1) + min(frequency[synset], 999))
            for (synset, word), votes in omw.read_translations(lang).items()
            if synset in known
        ]
    return words


def _add_function_words(contents: Contents) -> None:
    for name, entry in tomllib.loads(FUNCTION_WORDS.read_text(encoding="utf-8")).items():
        sememes = tuple(map(Sememe, entry["sememes"].split()))
        sense = Sense(f"{name}-x", Origin.MODEL_LABELLED, sememes)
        contents.senses[sense.id] = sense
        contents.glosses[sense.id] = entry["gloss"]
        for lang, words in entry["words"].items():
            contents.words[lang] += [
                Word(word, sense.id, FUNCTION_WORD_WEIGHT) for word in words.split(", ")
            ]
