import json
from dataclasses import replace

import pytest

from eval.benchmarks import open_set
from eval.cases import read_cases
from eval.run import QALD, REPORT, RESULTS, Run
from kbqa.errors import InputError, KBError


def values(figures):
    return {name: (figure.value, figure.questions) for name, figure in figures.items()}


def stop_after(count):
    steps = iter(range(1, count + 1))

    def step():
        if next(steps) == count:
            raise KeyboardInterrupt

    return step


@pytest.fixture
def new_run(system, mixed_file, tmp_path):
    return lambda: Run(open_set(str(mixed_file)), system, tmp_path / "out")


def test_the_figures_are_those_worked_out_from_the_file(new_run):
    report = new_run().complete()
    assert values(report.gold_query) == {
        "precision": (66.7, 3),
        "recall": (44.4, 3),
        "f1": (50, 3),
        "exact_match": (33.3, 3),
        "answer_precision": (66.7, 3),
        "declined": (100, 1),
    }
    assert values(report.published)["f1"] == (50, 4)
    assert values(report.by_kind) == {"odd": (25, 2), "plain": (100, 2)}
    assert sum(miss.f1_lost for miss in report.misses.values()) == pytest.approx(50, abs=0.1)


def test_the_saved_answers_read_back_as_a_gold_file(new_run):
    run = new_run()
    run.complete()
    lines = map(json.loads, (run.folder / RESULTS).read_text().splitlines())
    assert [(line["id"], line["eval"]["f1"]) for line in lines] == [
        ("right", 1),
        ("half", 0.5),
        ("wrong", 0),
        ("absent", None),
    ]
    saved = [case.published for case in read_cases(run.folder / QALD)]
    assert saved == [{"Q90"}, {"Q1490"}, {"Q64"}, set()]
    assert {path.name for path in run.folder.iterdir()} == {RESULTS, QALD, REPORT}


def test_a_stopped_run_asks_only_what_is_left(new_run, system, monkeypatch):
    whole = new_run().complete()
    with pytest.raises(KeyboardInterrupt):
        new_run().complete(on_step=stop_after(3))
    asked, ask = [], system.ask
    monkeypatch.setattr(system, "ask", lambda case: asked.append(case.id) or ask(case))
    resumed = new_run().complete()
    assert asked == ["absent"]
    assert replace(resumed, median_seconds=0) == replace(whole, median_seconds=0)


def test_a_failure_scores_nothing_and_is_asked_again(new_run, system, monkeypatch):
    def refuse(query):
        raise KBError("the KB is down")

    with monkeypatch.context() as patch:
        patch.setattr(system.reader.kb, "select", refuse)
        failed = new_run().complete()
    assert (failed.statuses["error"], failed.gold_errors) == (4, 4)
    assert failed.published["exact_match"].value == 0
    assert new_run().complete().gold_query["f1"].value == 50


@pytest.mark.parametrize("is_finished", [True, False])
def test_another_runs_folder_is_left_alone(new_run, system, is_finished):
    first = new_run()
    if is_finished:
        first.complete()
    else:
        with pytest.raises(KeyboardInterrupt):
            first.complete(on_step=stop_after(1))
    fewer = replace(first.questions, cases=first.questions.cases[:1])
    with pytest.raises(InputError, match="another run's results"):
        Run(fewer, system, first.folder).complete()
    assert Run(fewer, system, first.folder).complete(overwrite=True).questions == 1


def test_a_broken_gold_query_is_counted_and_left_out(system, write_lines, tmp_path):
    queries = ("SELECT ?x { wd:Q142 wdt:P36 ?x }", "SELECT ?x { oops")
    path = write_lines({"question": "What is the capital of France?", "sparql": q} for q in queries)
    report = Run(open_set(str(path)), system, tmp_path / "out").complete()
    assert (report.gold_errors, values(report.gold_query)["f1"]) == (1, (100, 1))
