"""Questions about France, before and after it gains a million incoming edges and 200 namesakes.

python -m benchmarks.hub [FOLDER]
"""

import argparse
import os
import statistics
import tempfile
import time
from pathlib import Path

from pyoxigraph import RdfFormat, serialize

from benchmarks.remote import wikidata_played
from kbqa import KBQA
from kbqa.wikidata import sample
from kbqa.wikidata.store import build_store
from query_graph.terms import with_prefixes

EDGES, NAMESAKES, RUNS = 1_000_000, 200, 11
QUESTIONS = (
    "What is the capital of France?",
    "What currency does France use?",
    "What is the population of France?",
    "Which continent is France in?",
    "What language do people speak in France?",
    "Is Paris the capital of France?",
    "When was France dissolved?",
    "What is the largest city in France?",  # Its answer is among the incoming edges.
)
_SECONDS_PER_QUESTION = 3
# The ways in which places, people and works point to a country.
_PROPERTIES = ("P17", "P27", "P495", "P19", "P131")


def write_crowd(path: Path) -> None:
    with path.open("w") as file:
        print(with_prefixes("# wd: wdt: p: ps: rdfs: wikibase:"), file=file)
        for n in range(EDGES):
            item, p = f"wd:Q{900_000_000 + n}", _PROPERTIES[n % len(_PROPERTIES)]
            print(f"{item} wdt:{p} wd:Q142; p:{p} [ ps:{p} wd:Q142 ] .", file=file)
        for n in range(NAMESAKES):
            item = f"wd:Q{800_000_000 + n}"
            print(f'{item} rdfs:label "France"@en; wikibase:sitelinks {n % 20} .', file=file)


def compare(plain: KBQA, crowded: KBQA) -> None:
    for question in QUESTIONS:
        seconds: dict[KBQA, list[float]] = {plain: [], crowded: []}
        results = {}
        for _ in range(RUNS):  # In turns, so that both meet the same noise.
            for answerer, times in seconds.items():
                start = time.perf_counter()
                results[answerer] = answerer.ask(question)
                times.append(time.perf_counter() - start)
            if sum(seconds[crowded]) > _SECONDS_PER_QUESTION:
                break
        before, after = (1000 * statistics.median(times) for times in seconds.values())
        old, new = results.values()
        verdict = f"{new}" if old.answers == new.answers else f"CHANGED from {old} to {new}"
        print(f"  {before:6.1f} ms {after:6.1f} ms {after / before:4.1f}x  {question} {verdict}")


def build(plain: Path, crowded: Path, scratch: Path) -> None:
    base, crowd = scratch / "sample.nt", scratch / "crowd.ttl"
    serialize((quad.triple for quad in sample.triples()), base, RdfFormat.N_TRIPLES)
    write_crowd(crowd)
    build_store(crowded, [base, crowd])
    build_store(plain, [base])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?", help="keeps the two stores for a next run")
    kept = parser.parse_args().folder
    with tempfile.TemporaryDirectory() as scratch:
        plain, crowded = (Path(kept or scratch, name) for name in ("plain", "crowded"))
        if not plain.exists():
            build(plain, crowded, Path(scratch))
        print("embedded")
        compare(KBQA(plain), KBQA(crowded))
        print("through the server that plays Wikidata")
        os.environ["KBQA_RATE"] = "1000000"
        with wikidata_played(plain, "--no-limits"):
            before = KBQA("wikidata")
            with wikidata_played(crowded, "--no-limits"):
                compare(before, KBQA("wikidata"))


if __name__ == "__main__":
    main()
