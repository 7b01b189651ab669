"""Words for WordNet's synsets in other languages, from the Open Multilingual Wordnet."""

from collections import Counter
from collections.abc import Iterator

from sememe_kb.sources.wordnet import corpus_text, synset_id

# Each language's three-letter code, and its folders in omw-1.4. All have Wiktionary data too.
PROJECTS = {
    "zh": ("cmn", ["cow"]),
    "de": ("deu", []),
    "es": ("spa", ["mcr"]),
    "fr": ("fra", ["fra"]),
    "it": ("ita", ["ita", "iwn"]),
    "ja": ("jpn", ["jpn"]),
    "nl": ("nld", ["nld"]),
    "pt": ("por", ["por"]),
    "ru": ("rus", []),
}
# The predictors also learn from which synsets share a word in these. None of it enters the KB.
OTHER_WORDNETS = (
    "als/als arb/arb bul/bul ell/ell fin/fin heb/heb hrv/hrv isl/isl mcr/cat mcr/eus mcr/glg "
    "msa/ind msa/zsm pol/pol ron/ron slk/slk slv/slv tha/tha"
)
OTHER_TABLES = [name.replace("/", "/wn-data-") + ".tab" for name in OTHER_WORDNETS.split()]
LEXICAL_GAPS = {"GAP!", "PSEUDOGAP!"}


def read_translations(lang: str) -> Counter[tuple[str, str]]:
    """(synset id, word) to the number of wordnets that list it."""
    votes: Counter[tuple[str, str]] = Counter()
    for corpus, folder, name in tables(lang):
        votes.update(list(dict.fromkeys(parse_lemmas(corpus_text(corpus, f"{folder}/{name}")))))
    return votes


def read_other_words() -> Iterator[tuple[str, str]]:
    """(synset id, word) in the languages that the KB lacks."""
    for table in OTHER_TABLES:
        yield from parse_lemmas(corpus_text("omw-1.4", table))


def parse_lemmas(table: str) -> Iterator[tuple[str, str]]:
    for line in table.splitlines():
        match line.split("\t"):
            case [synset, kind, word] if kind.endswith("lemma") and word not in LEXICAL_GAPS:
                # "含蓄+的" and "結婚+する" mark a particle that running text may leave out.
                if stem := word.partition("+")[0].replace("_", " ").strip():
                    yield synset_id(*synset.split("-")), stem


def licence_notices() -> str:
    """The name, address and licence text of every wordnet that gives words to the KB."""
    notices = {"Princeton WordNet 3.0 (en)": corpus_text("wordnet", "LICENSE")}
    for lang in PROJECTS:
        for corpus, folder, name in tables(lang):
            header = corpus_text(corpus, f"{folder}/{name}").partition("\n")[0]
            encoding = "latin-1" if folder == "fra" else "utf-8"
            licence = corpus_text(corpus, f"{folder}/LICENSE", encoding)
            notices[" ".join(header.lstrip("#").split())] = licence
    return "".join(f"==== {title} ====\n\n{text.strip()}\n\n" for title, text in notices.items())


def tables(lang: str) -> list[tuple[str, str, str]]:
    """The corpus, folder and name of each file with words of the language."""
    code, folders = PROJECTS[lang]
    wordnets = [("omw-1.4", folder, f"wn-data-{code}.tab") for folder in folders]
    return [*wordnets, ("extended_omw", "wikt", f"wn-wikt-{code}.tab")]
