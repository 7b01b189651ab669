"""Running the paper's experiment on the public data."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from pathlib import Path

from sememe_kb.atomic import replacing, unused
from sememe_kb.encoder import Encoder
from sememe_kb.spbs.evaluation import Measures, Outcome, evaluate, save_rankings
from sememe_kb.spbs.lexicon import Lexicon
from sememe_kb.spbs.plots import save_plots
from sememe_kb.spbs.predictors import Predictors
from sememe_kb.spbs.split import read_split


def run_experiment(
    names: Sequence[str],
    part: str = "test",
    output: Path | None = None,
    threads: int = 1,
    report: Callable[[str], None] = print,
) -> dict[str, dict[str, Measures]]:
    """Table 2 on "test" or "valid". `output` is a new folder for the plots and the rankings."""
    # The folder is claimed first, so that a bad path fails before the training and not after.
    with replacing(unused(output)) if output else nullcontext() as draft:
        split = read_split()
        gold = {"test": split.test, "valid": split.valid}[part]
        report("Reading and encoding WordNet")
        encoder = Encoder.load(threads)
        lexicon = Lexicon.load(encoder)
        predictors = Predictors(lexicon, encoder, split.train, split.extra, split.relations)
        outcomes: dict[str, Outcome] = {}
        for name in dict.fromkeys(names):
            report(f"Training and scoring {name}")
            outcomes[name] = evaluate(predictors.get(name), lexicon, gold)
        if draft:
            save_rankings(outcomes, draft / "rankings.jsonl")
            save_plots(outcomes, split, draft)
    return {name: outcome.by_part_of_speech() for name, outcome in outcomes.items()}
