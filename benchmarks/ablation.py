"""The word, sememe and double channels compared, as Markdown tables.

Models that were trained as the same channels count as seeds of one column.

python -m benchmarks.ablation QUESTIONS.jsonl... --kb STORE --models FOLDER... [--shuffle]
"""

import argparse
import sys
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from statistics import fmean

from eval import ablation
from eval.ablation import ORIGINALS, Scores
from eval.cases import read_cases
from eval.metrics import percent
from eval.rarity import training_counts
from eval.system import System
from kbqa.errors import KBQAError
from kbqa.ranker.model import Model
from kbqa.ranker.vocabulary import Channels
from kbqa.wikidata.connect import open_kb
from sememe_kb.errors import SememeKBError

MEASURES = {"answers": ablation.answer_scores, "ranker": ablation.ranker_scores}
_TITLES = {"answers": "F1", "ranker": "Ranker alone"}

Columns = Mapping[str, Sequence[Scores]]  # By the kind of model, the scores of each seed.


def table(title: str, columns: Columns) -> Iterator[list[str]]:
    full = columns.get(Channels.DOUBLE)
    rivals = [name for name in columns if full and name != Channels.DOUBLE]
    headings = [title, "Questions", *columns, *(f"double − {name}" for name in rivals)]
    yield from (headings, ["---"] * len(headings))
    for group, scores in sorted(next(iter(columns.values()))[0].items()):
        means = [_over_seeds([fmean(run[group]) for run in runs]) for runs in columns.values()]
        gaps = [ablation.difference(full or (), columns[name], group) for name in rivals]
        intervals = [f"{gap.value:+} ({gap.low:+} to {gap.high:+})" for gap in gaps]
        yield [group, str(len(scores)), *means, *intervals]
        if (lang := group.removesuffix(ORIGINALS)) != group:
            shares = [_share(runs, lang, group) for runs in columns.values()]
            yield [f"{lang}, share of English", "", *shares, *[""] * len(rivals)]


def _over_seeds(means: Sequence[float]) -> str:
    spread = f" ({percent(min(means))} to {percent(max(means))})" if len(means) > 1 else ""
    return f"{percent(fmean(means))}{spread}"


def _share(runs: Sequence[Scores], part: str, whole: str) -> str:
    ours, theirs = (sum(fmean(run[group]) for run in runs) for group in (part, whole))
    return f"{ours / theirs:.0%}" if theirs else ""


def compare(args: argparse.Namespace) -> dict[str, Columns]:
    cases = [
        c for path in args.files for c in read_cases(path, None, args.gold_field)[: args.limit]
    ]
    channels = {folder: Model.load(folder).channels for folder in args.models}
    measures = [args.only] if args.only else list(MEASURES)
    if "answers" in measures and not args.gold_field:
        cases = ablation.with_expected(cases, open_kb(args.kb))
    counts = training_counts()
    runs: list[tuple[str, str | None, int | None]]
    runs = [(str(kind), folder, None) for folder, kind in channels.items()]
    if args.shuffle:
        runs += [
            (f"{kind}, shuffled", folder, seed)
            for seed, (folder, kind) in enumerate(channels.items())
            if kind != Channels.WORD
        ]
    results: dict[str, dict[str, list[Scores]]] = {name: defaultdict(list) for name in measures}
    for number, (column, folder, seed) in enumerate(runs, 1):
        print(f"{number} of {len(runs)}: {folder or 'packaged'} ({column})", file=sys.stderr)
        system = System(args.kb, folder, shuffle=seed)
        for name in measures:
            results[name][column].append(MEASURES[name](system, cases, counts))
    return dict(results)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, help="questions with gold queries")
    parser.add_argument("--kb", required=True)
    parser.add_argument("--models", nargs="+", default=[None], metavar="FOLDER")
    parser.add_argument("--shuffle", action="store_true", help="add the shuffled-lexicon control")
    parser.add_argument("--gold-field", metavar="NAME", help="as for kbqa eval")
    parser.add_argument("--limit", type=int, help="only the first so many of each file")
    parser.add_argument("--only", choices=MEASURES)
    try:
        results = compare(parser.parse_args())
    except (KBQAError, SememeKBError) as error:
        parser.exit(1, f"error: {error}\n")
    for name, columns in results.items():
        print(*(f"| {' | '.join(row)} |" for row in table(_TITLES[name], columns)), "", sep="\n")


if __name__ == "__main__":
    main()
