"""OpenHowNet's data folder, both ways: reading HowNet's senses, and writing a KB in its format."""

import pickle
from collections import Counter
from pathlib import Path
from typing import NoReturn

from sememe_kb.archive import Contents, Word
from sememe_kb.errors import SememeKBError
from sememe_kb.senses import Origin, Sememe, Sense
from sememe_kb.sources.annotations import sememes_in

DICTIONARY = "HowNet_dict_complete"
GRAMMAR = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
FIELD_OF_LANGUAGE = {"en": "en_word", "zh": "ch_word"}
HOWNET_WEIGHT = 5_000_000  # Above WordNet's senses, and below those of function words.


class PlainDataUnpickler(pickle.Unpickler):
    """Refuses every class and function, so a file can hold only data and run no code."""

    def find_class(self, module: str, name: str) -> NoReturn:
        raise pickle.UnpicklingError(f"it refers to {module}.{name}")


def add_hownet(contents: Contents, folder: Path) -> None:
    """Add one sense for each definition and part of speech, ahead of a word's WordNet senses."""
    pos_of = {grammar: pos for pos, grammar in GRAMMAR.items()}
    ids: dict[tuple[str, str], str] = {}
    for entry in _read_entries(folder):
        definition, pos = entry["Def"], pos_of.get(entry["en_grammar"], "x")
        if not (names := sememes_in(definition)):
            continue
        sense_id = ids.setdefault((definition, pos), f"hownet-{entry['No']}-{pos}")
        contents.senses[sense_id] = Sense(sense_id, Origin.HOWNET, tuple(map(Sememe, names)))
        contents.glosses[sense_id] = definition
        for lang, field in FIELD_OF_LANGUAGE.items():
            contents.words[lang].append(Word(entry[field].strip(), sense_id, HOWNET_WEIGHT))


def _read_entries(folder: Path) -> list[dict[str, str]]:
    path = (folder if folder.name == "resources" else folder / "resources") / DICTIONARY
    fields = ("No", "Def", "en_grammar", *FIELD_OF_LANGUAGE.values())
    try:
        with path.open("rb") as file:
            entries = PlainDataUnpickler(file).load().values()
        plain = [{field: str(entry[field]).strip() for field in fields} for entry in entries]
        return sorted(plain, key=lambda entry: int(entry["No"]))
    except OSError as error:
        raise SememeKBError(
            f"Could not read {path}: {error.strerror}. Name the folder that "
            "OpenHowNet.download() fills, usually ~/.openhownet."
        ) from error
    except Exception as error:  # A damaged pickle can raise nearly anything.
        raise SememeKBError(f"{path} is not an OpenHowNet dictionary ({error!r:.100}).") from error


def write_resources(contents: Contents, folder: Path) -> None:
    """Write the three files that `OpenHowNet.HowNetDict` loads into a new folder."""
    frequency = Counter(s.name for sense in contents.senses.values() for s in sense.sememes)
    inventory = {name: frequency[name] for name in contents.sememe_names}
    taxonomy = "".join(" ".join(triple) + "\n" for triple in contents.taxonomy)
    folder.mkdir()
    (folder / "sememe_all").write_bytes(pickle.dumps(inventory))
    (folder / "sememe_triples_taxonomy.txt").write_text(taxonomy, encoding="utf-8")
    (folder / DICTIONARY).write_bytes(pickle.dumps(_entries(contents)))
    (folder / "NOTICE.txt").write_text(contents.notice, encoding="utf-8")


def _entries(contents: Contents) -> dict[str, dict[str, str]]:
    """An entry pairs two words, so each word goes with its sense's commonest translation."""
    english, chinese = (contents.spellings(lang) for lang in FIELD_OF_LANGUAGE)
    # Numbering by weight lets `No` sort an English word's senses by frequency.
    pairs = [
        (word.sense, word.spelling, chinese.get(word.sense, [""])[0])
        for word in sorted(contents.words["en"], key=lambda word: -word.weight)
    ]
    pairs += [(s, english.get(s, [""])[0], word) for s, words in chinese.items() for word in words]
    entries = {}
    for count, (sense_id, en_word, ch_word) in enumerate(dict.fromkeys(pairs), start=1):
        sense, number = contents.senses[sense_id], f"{count:012}"
        grammar = GRAMMAR.get(sense.pos, "")
        entries[number] = {
            "No": number,
            "en_word": en_word,
            "en_grammar": grammar,
            "ch_word": ch_word,
            "ch_grammar": grammar,
            "Def": _definition(sense),
        }
    return entries


def _definition(sense: Sense) -> str:
    """The sememes have no roles, so the others all hang from the first."""
    head, *others = (sememe.name for sememe in sense.sememes)
    children = ",".join(f"{{{name}}}" for name in others)
    return f"{{{head}:{children}}}" if others else f"{{{head}}}"
