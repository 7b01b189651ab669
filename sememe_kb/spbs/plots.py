"""The paper's Figures 5 to 7, with a line for each predictor."""

from pathlib import Path

from matplotlib.figure import Figure

from sememe_kb.atomic import replacing
from sememe_kb.spbs.evaluation import Outcome, analyse
from sememe_kb.spbs.split import Split


def save_plots(outcomes: dict[str, Outcome], split: Split, folder: Path) -> None:
    """Write synset-degree.png, sememe-count.png and sememe-degree.png."""
    analyses = {name: analyse(outcome, split) for name, outcome in outcomes.items()}
    for factor, ranges in next(iter(analyses.values())).items():
        figure = Figure(figsize=(10, 3.8), layout="constrained")
        ticks = [f"{label}\n({measures.count})" for label, measures in ranges.items()]
        counted = "sememes" if factor == "sememe degree" else "synsets"
        for axes, measure in zip(figure.subplots(1, 2, sharey=True), ("map", "f1"), strict=True):
            for name, analysis in analyses.items():
                values = [getattr(measures, measure) for measures in analysis[factor].values()]
                axes.plot(ticks, values, marker="o", markersize=4, label=name)
            axes.set(title=f"{measure.upper()} on nouns", xlabel=f"{factor} (number of {counted})")
            axes.set_ylim(0, 100)
            axes.tick_params(labelsize=8)
            axes.grid(alpha=0.3)
        figure.legend(*axes.get_legend_handles_labels(), loc="outside right center", frameon=False)
        with replacing(folder / f"{factor.replace(' ', '-')}.png") as draft:
            figure.savefig(draft, dpi=90)
