"""How soon the queue brings up the majority's errors, against margin order and random order.

    python benchmarks/queue_order.py                      simulated panels of several shapes
    python benchmarks/queue_order.py CONTEST LABELS.csv   a real contest, whose labels are known

A simulated trustee labels the head of the real queue until 80% of the errors are met. Nothing is written.
"""

import math
import random
import sys
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from statistics import fmean

from msgspec.structs import replace

from workbench.base.files import decode
from workbench.evidence.layout import locate
from workbench.evidence.models import Ballot, Contest, Finding, Layout, Rules, Run, RunSource, Verdict, Vote
from workbench.exports.reading import read_records
from workbench.operations.opening import read_whole
from workbench.review.gestures import Pen
from workbench.review.items import Item
from workbench.review.ledger import Ledger
from workbench.review.queue import lead
from workbench.review.review import Review
from workbench.review.statements import Ruling

Truth = Mapping[str, Verdict]  # By address.
PANELS, SHUFFLES = 60, 30
SHAPES = ("equal", "hard-findings", "missing-votes", "uneven", "few-experts", "lenient", "mostly-real", "copycats")


def simulated(shape: str, findings: int, judges: int, dice: random.Random) -> tuple[Contest, Truth]:
    accuracies = [dice.uniform(0.65, 0.85)] * judges
    if shape == "uneven":
        accuracies = [dice.uniform(0.65, 0.85) for _ in range(judges)]
    if shape == "few-experts":
        accuracies = [0.92 if seat < judges // 3 else dice.uniform(0.5, 0.65) for seat in range(judges)]
    found = [
        Finding("run-1", f"F{n}", f"Finding {n}", "claimed", log="log.md", fingerprint=str(n)) for n in range(findings)
    ]
    truth: dict[str, Verdict] = {}
    votes: list[list[Vote]] = [[] for _ in accuracies]
    for finding in found:
        real = dice.random() < (0.8 if shape == "mostly-real" else 0.5)
        truth[finding.address] = "real" if real else "not-a-bug"
        ease = {"hard-findings": dice.gauss(0, 1.5), "lenient": 0.8 if real else -0.8}.get(shape, 0)
        said = [(dice.random() < 1 / (1 + (1 - p) / p * math.exp(-ease))) == real for p in accuracies]
        for seat, own in enumerate(said):
            copies = shape == "copycats" and seat < judges // 2 and dice.random() < 0.85
            if shape != "missing-votes" or dice.random() > 0.15:
                vote: Verdict = "real" if (said[-1] if copies else own) else "not-a-bug"
                votes[seat].append(Vote(f"judge-{seat}", finding.address, vote))
    layout = Layout("simulated", "", (RunSource("run-1", "", ""),))
    ballots = tuple(Ballot(f"judge-{seat}", "", tuple(cast)) for seat, cast in enumerate(votes))
    return Contest(layout, Rules(), (Run("run-1", "", findings=tuple(found)),), ballots), truth


def as_labelled(contest: Contest, truth: Truth) -> Iterable[Item]:
    """The head of the queue, again and again, labelling each."""
    review = Review(contest, Ledger())
    for step in range(len(review.items)):
        item = review.queue()[0]
        yield item
        label = Pen(review, "simulated").label(item.key, Ruling(truth[item.finding.address]))
        review.apply([replace(label, at=f"{step:09}")])


def reviews(contest: Contest, truth: Truth) -> tuple[int, int, int]:
    """How many it takes in the learned order, in margin order and in a random one."""
    by_margin = Review(contest, Ledger()).queue()
    decided = (item for item in by_margin if lead(item.votes))
    errors = {item.key for item in decided if (lead(item.votes) > 0) != (truth[item.finding.address] == "real")}

    def count(order: Iterable[Item]) -> int:
        met = 0
        for number, item in enumerate(order):
            if met >= 0.8 * len(errors):
                return number
            met += item.key in errors
        return len(by_margin)

    return (
        count(as_labelled(contest, truth)),
        count(by_margin),
        count(random.Random(0).sample(by_margin, len(by_margin))),
    )


def line(name: str, results: Sequence[tuple[int, int, int]]) -> str:
    learned, margin, shuffled = map(fmean, zip(*results, strict=True))
    better, worse = sum(ours < theirs for ours, theirs, _ in results), sum(ours > theirs for ours, theirs, _ in results)
    return f"{name:20}{learned:8.1f}{margin:8.1f}{shuffled:8.1f}{better:8}{worse:8}"


def main(arguments: Sequence[str]) -> None:
    print(f"{'':20} learned  margin  random  better   worse")
    dice = random.Random(0)
    if arguments:
        contest = read_whole(locate(Path(arguments[0])))
        truth = {row.finding: row.verdict for _, row in read_records(decode(Path(arguments[1]).read_bytes()))}
        print(line("as logged", [reviews(contest, truth)]))

        def shuffled(run: Run) -> Run:
            return replace(run, findings=tuple(dice.sample(run.findings, len(run.findings))))

        contests = (replace(contest, runs=tuple(map(shuffled, contest.runs))) for _ in range(SHUFFLES))
        print(line("logs shuffled", [reviews(each, truth) for each in contests]))
        return
    for shape in SHAPES:
        sizes = [(dice.choice((30, 150, 400)), dice.choice((3, 4, 5, 7, 9))) for _ in range(PANELS)]
        print(line(shape, [reviews(*simulated(shape, *size, dice)) for size in sizes]), flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
