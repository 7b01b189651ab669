"""What the ranker's inputs and outputs stand for."""

from dataclasses import dataclass
from enum import IntEnum, StrEnum

from kbqa.linking.linker import Memory
from kbqa.wikidata.properties import Property
from query_graph.branches import Branch, Use
from query_graph.graph import Form, Hop, Tense, When


class Channels(StrEnum):
    WORD = "word"
    SEMEME = "sememe"
    DOUBLE = "double"


class Slot(IntEnum):
    """The places where a reading needs a relation. The ranker scores every hop for each."""

    FIRST = 0  # The hop that leaves the mention.
    LAST = 1  # The hop that arrives at the answer: in a path of one hop, the first again.
    REFERENCE = 2  # The date that a mention stands for: "when Lincoln died".
    SORT_KEY = 3


TIME_USES = frozenset(map(Use, When))
_PATHLESS = (Use.CHOICE, Use.OR, Use.NTH, Use.TOP)
# What a mention does, and over how many hops. None: the reading leaves it out.
USES: tuple[tuple[Use, int] | None, ...] = (
    None,
    *((use, hops) for use in Use for hops in ((0,) if use in _PATHLESS else (1, 2))),
)
# Whether the order descends, and how many hops lie between its key and the answer.
ORDERS: tuple[tuple[bool, int] | None, ...] = (None, (False, 1), (True, 1), (False, 2), (True, 2))
FORMS = tuple(Form)
TENSES = tuple(Tense)


@dataclass(frozen=True, slots=True)
class Vocabulary:
    """What training saw. Each list gives the rows of a weight matrix, after a row for "other"."""

    properties: tuple[Property, ...]
    hops: tuple[Hop, ...]
    sememes: tuple[str, ...]
    profile_tokens: tuple[str, ...]
    implied: tuple[Branch, ...]
    implied_labels: dict[str, str]
    common_words: tuple[str, ...]  # English ones that name nothing, the commonest first.
    memory: dict[str, Memory]  # By language.
