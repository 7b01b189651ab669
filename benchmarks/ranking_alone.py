"""How often the ranker's first choice has the gold relations, with the gold items given.

No reading is run on the KB, so an empty result can't rule a wrong one out.

python -m benchmarks.ranking_alone wwq --split dev --kb STORE [--model FOLDER]
"""

import argparse

from eval.benchmarks import open_set
from eval.ranking_alone import accuracy, pick_readings
from eval.system import System
from kbqa.errors import KBQAError
from sememe_kb.errors import SememeKBError


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("questions", help="wwq, qald7, or a file with gold queries")
    parser.add_argument("--split")
    parser.add_argument("--kb", required=True)
    parser.add_argument("--model")
    parser.add_argument("--limit", type=int, help="only the first so many questions")
    parser.add_argument("--shuffle-sememes", type=int, metavar="SEED")
    parser.add_argument("--misses", action="store_true", help="list the wrong picks")
    args = parser.parse_args()
    try:
        cases = [case for case in open_set(args.questions, args.split).cases if case.sparql]
        system = System(args.kb, args.model, shuffle=args.shuffle_sememes)
        picks = pick_readings(system.reader, cases[: args.limit])
    except (KBQAError, SememeKBError) as error:
        parser.exit(1, f"error: {error}\n")
    for pick in picks if args.misses else ():
        if not pick.agreement()["all relations"]:
            print(f"{pick.case.question}\n  gold: {pick.gold}\n  top:  {pick.top}")
    print(system.identity)
    given = [pick for pick in picks if pick.has_items]
    for title, group in (("items given", given), ("all", picks)):
        for name, each in accuracy(group).items():
            print(f"{title} ({each.questions}), {name}: {each.value} ({each.low} to {each.high})")


if __name__ == "__main__":
    main()
