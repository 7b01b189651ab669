"""Small stand-ins for the KB, and for the public data sets in their own file formats."""

import hashlib
import random
import shutil
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

from sememe_kb import Origin, Sememe, SememeKB, Sense
from sememe_kb.archive import Contents, Word, write_archive
from sememe_kb.encoder_files import prepared_files
from sememe_kb.kb import PACKAGED_KB
from sememe_kb.sources import files, omw, wordnet

HUSBAND, WIFE, SUFFIX = "10193967-n", "10780632-n", "05943300-n"
TOPICS = ("fish|鱼", "bird|禽", "tree|树", "MusicTool|乐器", "disease|疾病", "clothing|衣物")
PER_TOPIC = 30


def write_small_kb(path: Path) -> Path:
    def sense(sense_id, *pairs):
        return Sense(sense_id, Origin.PREDICTED, tuple(Sememe(*pair) for pair in pairs))

    senses = [
        sense(SUFFIX, ("thinking|思想", 0.5)),
        sense(HUSBAND, ("human|人", 0.9), ("spouse|配偶", 0.8), ("male|男", 0.6)),
        sense(WIFE, ("human|人", 0.9), ("spouse|配偶", 0.7)),
    ]
    contents = Contents(
        ["female|女", "human|人", "male|男", "spouse|配偶", "thinking|思想"],
        {sense.id: sense for sense in senses},
        {SUFFIX: "=a belief", HUSBAND: "a married man", WIFE: "a married woman"},
        {
            "en": [Word("-ism", SUFFIX, 1), Word("husband", HUSBAND, 9), Word("wife", WIFE, 8)],
            "zh": [Word("丈夫", HUSBAND, 2), Word("老公", HUSBAND, 1), Word("妻子", WIFE, 1)],
        },
        irregular={"wives": [("wife", "n")]},
        taxonomy=[("male|男", "antonym", "female|女")],
        notice="A licence.",
    )
    write_archive(contents, path)
    return path


def provide(patch, folder: Path, name: str, rows) -> None:
    """Make the pinned download `files.<name>` be these rows, in a KBQA_DATA folder."""
    download = getattr(files, name)
    data = _write(folder / download.path, rows, "\r\n")
    patch.setattr(files, name, replace(download, sha256=hashlib.sha256(data).hexdigest()))
    patch.setenv("KBQA_DATA", str(folder))


@dataclass
class World:
    """180 real nouns on six topics. Their labels are the packaged KB's likeliest sememes."""

    folder: Path
    labels: dict[str, list[str]]
    parts: dict[str, list[str]]
    hypernyms: dict[str, str]

    @classmethod
    def install(cls, patch, folder: Path) -> "World":
        import nltk

        kb, draw = SememeKB.open(PACKAGED_KB), random.Random(0)
        labels, hypernyms, parts = {}, {}, defaultdict(list)
        for topic in TOPICS:
            nouns = [s for s in kb.with_sememes(topic) if s.pos == "n" and s.id not in labels]
            members = draw.sample(nouns[: 4 * PER_TOPIC], PER_TOPIC)
            for place, sense in enumerate(members):
                labels[sense.id] = [sememe.name for sememe in sense.sememes[:3]]
                hypernyms[sense.id] = members[place // 10].id if place > 2 else members[3].id
                parts[{7: "VALID", 8: "TEST", 9: "EXTRA"}.get(place % 10, "TRAIN")].append(sense.id)
        world = cls(folder, labels, dict(parts), hypernyms)
        world._write_wordnets(kb)
        world.provide_labels(patch, labels, folder / "data")
        patch.setattr(nltk.data, "path", [str(folder / "nltk")])
        # The encoder is borrowed, and all else that is cached stays in this folder.
        encoder = prepared_files()[0].parent
        shutil.copytree(encoder, folder / "cache" / encoder.name, copy_function=_link)
        patch.setenv("KBQA_CACHE", str(folder / "cache"))
        return world

    def provide_labels(self, patch, labels, folder: Path) -> None:
        """BabelSememe lacks the EXTRA synsets. As the real ones do, definitions cover all parts."""
        babelnet = {synset: f"bn:{number:08}n" for number, synset in enumerate(labels)}
        annotated = [synset for synset in labels if synset not in self.parts["EXTRA"]]
        sememes = sorted({name for names in self.labels.values() for name in names})
        number = {name: i for i, name in enumerate([*annotated, *sememes])}
        links = [(s, to) for s, to in self.hypernyms.items() if s in number]
        tables = {
            "BABELNET_TO_WORDNET": [f"{bn}\twn:{s[:8]}n" for s, bn in babelnet.items()],
            "ANNOTATIONS": [f"{babelnet[s]}\t{' '.join(labels[s])}" for s in annotated],
            "DEFINITIONS": [
                f"wn:{s[:8]}n\t{bn}\t=" + ",".join(f"{{{name}}}" for name in labels[s]) + "\t"
                for s, bn in babelnet.items()
            ],
            "ENTITIES": [f"{babelnet.get(name, name)}\t{i}" for name, i in number.items()],
            "TAXONOMY": [f"{sememes[0]} antonym {sememes[1]}"],
        }
        for part in ("TRAIN", "VALID", "TEST"):
            pairs = [(s, name) for s in self.parts[part] for name in labels[s]]
            tables[part] = [f"{number[s]}\t{number[name]}\t0" for s, name in pairs]
        tables["TRAIN"] += [f"{number[head]} {number[tail]} 1" for head, tail in links]
        for name, rows in tables.items():
            provide(patch, folder, name, rows)

    def _write_wordnets(self, kb) -> None:
        corpora, nouns, index = self.folder / "nltk" / "corpora", ["  1 A licence."], []
        for synset in self.labels:
            lemmas = [word.replace(" ", "_") for word in kb.words(synset)]
            words = "".join(f"{lemma} 0 " for lemma in lemmas)
            pointer = f"001 @ {self.hypernyms[synset][:8]} n 0000"
            nouns.append(
                f"{synset[:8]} 05 n {len(lemmas):02x} {words}{pointer} | {kb.gloss(synset)}"
            )
            index += [f"{lemma.lower()}%1:05:00:: {synset[:8]} 1 0" for lemma in lemmas]
        for name in wordnet.FILE_OF_POS.values():
            _write(corpora / f"wordnet/data.{name}", nouns if name == "noun" else [])
            _write(corpora / f"wordnet/{name}.exc", [])
        _write(corpora / "wordnet/index.sense", index)
        _write(corpora / "wordnet/LICENSE", ["Princeton's licence."])
        for lang in omw.PROJECTS:
            rows = [f"{s}\tlemma\t{word}" for s in self.labels for word in kb.words(s, lang)]
            for corpus, project, name in omw.tables(lang):
                _write(corpora / corpus / project / name, [f"# {project} {lang}", *rows])
                _write(corpora / corpus / project / "LICENSE", [f"The licence of {project}."])
        for table in omw.OTHER_TABLES:
            _write(corpora / "omw-1.4" / table, [])
        for path in [corpora.parent, *corpora.parent.rglob("*")]:
            path.chmod(0o700)  # NLTK reads nothing that others may write.


def _write(path: Path, rows, ending="\n") -> bytes:
    data = "".join(row + ending for row in rows).encode()
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)
    return data


def _link(source, target) -> None:
    try:
        Path(target).hardlink_to(source)
    except OSError:  # Another file system.
        shutil.copyfile(source, target)
