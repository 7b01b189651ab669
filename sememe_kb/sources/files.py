"""The public sememe data sets, pinned to a commit and a checksum."""

from sememe_kb.downloads import Download

GITHUB = "https://raw.githubusercontent.com"
BABELSEMEME = "thunlp/BabelNet-Sememe-Prediction/df580cdebd341c4a2d8e9190bfe36c6282cfd427"


def _pinned(folder: str, commit: str, path: str, sha256: str) -> Download:
    return Download(f"sememes/{folder}/{path}", f"{GITHUB}/{commit}/{path}", sha256)


ANNOTATIONS = _pinned(
    "babelsememe",
    BABELSEMEME,
    "BabelSememe/synset_sememes.txt",
    "239807e4a18dd6edea79ab2fa97fa909e37d25514a6931aa30cc1bde231ee8b5",
)
ENTITIES = _pinned(
    "babelsememe",
    BABELSEMEME,
    "data-all/entity2id.txt",
    "c0f6e9137d191d68109e9ff5c53b0a344613c0168f830cda0f252855db01b81d",
)
TRAIN = _pinned(
    "babelsememe",
    BABELSEMEME,
    "data-all/train2id.txt",
    "35f5b704e72c22a17bb3426ad13003d5e9b65292b08753c0ee85d1abece54938",
)
VALID = _pinned(
    "babelsememe",
    BABELSEMEME,
    "data-all/valid2id.txt",
    "602c71623420d4b8dc033f5049d1eafa28579819c2d82d9fb6d9f7a2dd6f4a89",
)
TEST = _pinned(
    "babelsememe",
    BABELSEMEME,
    "data-all/test2id.txt",
    "d9a0c899ad6ce443de1c5d7c48ba1dc19972d2f28d1ce8a3a47020f630730c94",
)
BABELNET_TO_WORDNET = _pinned(
    "babelnet2wordnet",
    "SilSever/word-sense-disambiguation-Bi-LSTM/75ed255d2152b5b821eebbedf3f20290b9c4f1a3",
    "resources/babelnet2wordnet.tsv",
    "39a3ea2dd8f2823496fb10c1019b94f46c295a6541dddff03eb1e0659345a3ff",
)
DEFINITIONS = _pinned(
    "stg",
    "thunlp/STG/c275186b62783f71d85066000d4f6cd7a82b127f",
    "data/synsetStructed.txt",
    "42ff6d614fd63dff47fd41d546342f5e42b4edcd1edc79cf136be6b4cbe528f3",
)
TAXONOMY = Download(
    "sememes/openhownet/sememe_triples_taxonomy.txt",
    f"{GITHUB}/thunlp/OpenHowNet/edab07dc5a00a1a7d7184fa8dbb634b72ec70e76/"
    "OpenHowNet/sememe_triples_taxonomy.txt",
    "d1b44ef0385c243b8f4661b39348df359b764247d2d1d0dd263ad31e6deb73a0",
)
