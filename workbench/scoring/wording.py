"""The figures in words, the same in the window, at the command line and in the report."""

from collections.abc import Iterator

from workbench.base.prices import dollars
from workbench.base.wording import counted
from workbench.scoring.board import Board, Reversal, Row, Span
from workbench.scoring.comparison import Comparison, Gap
from workbench.scoring.figures import Figure, Share
from workbench.scoring.grades import Sample
from workbench.scoring.rankings import Preference
from workbench.scoring.sheet import Contestant

NONE = "–"
FEW_CLUSTERS = 10


def signed(number: int) -> str:
    return f"{number:+,}".replace("-", "−") if number else "0"


def span(span: Span) -> str:
    return signed(span.best) if span.worst == span.best else f"{signed(span.worst)} to {signed(span.best)}"


def whole(number: int | None) -> str:
    return NONE if number is None else f"{number:,}"


def decimal(number: float | None, places: int = 2) -> str:
    return NONE if number is None else f"{number:z.{places}f}".replace("-", "−")


def percent(figure: Figure | None) -> tuple[str, str]:
    """The value, and its interval."""
    if figure is None:
        return NONE, ""
    return f"{figure.value:.0%}", f"{figure.low * 100:.0f}–{figure.high * 100:.0f}" if figure.low < figure.high else ""


def kappa(figure: Figure | None) -> tuple[str, str]:
    return (decimal(figure.value), f"{decimal(figure.low)} to {decimal(figure.high)}") if figure else (NONE, "")


def out_of(share: Share) -> str:
    return f"{len(share.held):,} of {len(share.keys):,}" if share.keys else NONE


def cost_per_bug(row: Row) -> str:
    return dollars(row.cost_per_bug) if row.real.value else NONE


def circumstances(run: Contestant) -> str:
    """What, beside its stack, may have decided how a run did."""
    parts = ["" if run.finished else "did not finish"]
    if who := run.identity:
        parts += [
            "" if who.position is None else f"position {who.position}",
            f"inherited {who.inherits_from}’s state" if who.inherits_from else "",
            "" if who.nudges is None else counted(who.nudges, "nudge"),
            who.driver,
        ]
    return ", ".join(filter(None, parts))


def settled(board: Board) -> str:
    if board.final:
        return "The ranking is settled."
    if board.settled:
        return "The ranking is settled, unless a provisional vote is overturned."
    return "The ranking can still change."


def reversal(board: Board, found: Reversal) -> str:
    nets = {row.name: signed(row.net.value) for row in board.rows}
    return (
        f"The panel put {found.favoured} above {found.ahead}, but their nets{'' if found.certain else ' so far'} "
        f"are {nets[found.favoured]} and {nets[found.ahead]}."
    )


def rests_on(sample: Sample) -> str:
    contested, unanimous = sample
    if not contested.labelled.value and not unanimous.labelled.value:
        return "Judges are graded on labels only, and no finding that they voted on has one yet."
    if not contested.unlabelled and not unanimous.unlabelled:
        return "Every finding that the judges voted on has a label, so these figures are for all of them."
    said = (
        f"These figures rest on {contested.labelled.value:,} of {contested.size:,} contested findings and "
        f"{unanimous.labelled.value:,} of {unanimous.size:,} unanimous ones."
    )
    if contested.labelled.value * unanimous.size > unanimous.labelled.value * contested.size:
        said += " Contested findings are the hard ones, so judges look worse here than they are."
    if unanimous.unlabelled and not unanimous.sampled:
        return f"{said} Label the spot check to get an estimate for all findings."
    if contested.unlabelled and not contested.sampled:
        return f"{said} Label some contested findings to get an estimate for all findings."
    if contested.unlabelled:
        return f"{said} The estimate for all findings may lean low until the contested ones are done."
    return f"{said} The estimate for all findings takes the rest from the spot check."


def preference(found: Preference) -> str:
    ahead = found.others - found.own
    how = "the same" if abs(ahead) < 0.05 else f"{abs(ahead):.1f} places {'higher' if ahead > 0 else 'lower'}"
    return (
        f"{found.family} judges rank {found.family} runs {how}: a mean place of {found.own:.1f} from "
        f"{counted(found.own_judges, 'judge')}, against {found.others:.1f} from {counted(found.other_judges, 'other')}."
    )


def conclusions(comparison: Comparison) -> list[str]:
    gaps = [_gap(comparison, comparison.all, "found", "bug")]
    if comparison.all.share is not None:
        gaps.append(_gap(comparison, comparison.blocking, "blocking", "blocking bug"))
    return [*gaps, *_caveats(comparison)]


def _gap(comparison: Comparison, gap: Gap, measure: str, noun: str) -> str:
    one, other = comparison.sides
    if not gap.key.value:
        return f"No label confirms a {noun} yet."
    if gap.share is None:
        return f"No run of {(other if one.finished else one).name} finished, so there is no gap in {noun}s to measure."
    finds = "An average run of {} finds" if len(one.finished + other.finished) > 2 else "{} finds"
    ours, theirs = ((side.mean(measure) or 0) / gap.key.value for side in comparison.sides)
    said = (
        f"{finds.format(one.name)} {ours:.0%} of the {counted(gap.key.value, noun)}, against {theirs:.0%} for "
        f"{other.name}: a gap of {points(gap.share)} points"
    )
    if gap.interval is None:
        return f"{said}. With one cluster there is no interval, so this may be chance."
    low, high = gap.interval.low, gap.interval.high
    said += f" (95% interval {points_between(gap.interval)}, {counted(gap.clusters, 'cluster')})."
    if low <= 0 <= high:
        return f"{said} The interval includes zero: this does not show that either finds more."
    rough = ", though so few clusters make it rough" if gap.clusters < FEW_CLUSTERS else ""
    return f"{said} The interval favours {(one if low > 0 else other).name}{rough}."


def points(share: float) -> str:
    return signed(round(share * 100))


def points_between(interval: Figure) -> str:
    return f"{points(interval.low)} to {points(interval.high)}"


def _caveats(comparison: Comparison) -> Iterator[str]:
    lone = [side.name for side in comparison.sides if len(side.finished) == 1]
    if lone:
        who = "There is one run a side" if len(lone) == 2 else f"{lone[0]} has one run"
        yield f"{who}, so this says nothing of how much a repeat would differ."
    attempts = [attempt for side in comparison.sides for attempt in side.attempts]
    for attempt in attempts:
        if not attempt.finished:
            yield f"{attempt.run} did not finish. It is left out, and not scored as misses."
    if waiting := sum(attempt.unlabelled.value for attempt in attempts if attempt.finished):
        yield f"Left out for want of a label: {counted(waiting, 'claim')}."
