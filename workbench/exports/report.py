"""One web page of standings, judges and contested findings. It has no script, and loads nothing."""

import base64
from collections.abc import Iterator
from datetime import date
from pathlib import Path

import jinja2
from markupsafe import Markup

from workbench.base import paths, prices
from workbench.base.wording import counted
from workbench.exports import proofs
from workbench.exports.markdown import CODE
from workbench.exports.pictures import Picture, annotated, fitted
from workbench.exports.truth import Progress, Truth, entries, made
from workbench.review import challenges, words
from workbench.review.items import Item
from workbench.review.proofs import Proof
from workbench.review.queue import GROUPS, minority_first
from workbench.review.twins import likely_twins
from workbench.scoring import wording
from workbench.scoring.scores import score
from workbench.scoring.sheet import sheet_of

LONG_EDGE, MOST_PICTURES = 784, 4
MOST_PICTURED = 1000  # Findings. Their screenshots come to tens of megabytes, and a browser must hold the whole page.


def write(truth: Truth, file: Path) -> Iterator[Progress]:
    review, templates = truth.review, _templates(truth)
    contested = sorted(
        (item for item in review.items.values() if _contested(truth, item)), key=lambda item: GROUPS.index(item.panel)
    )
    anchors = {item.key: f"finding-{number}" for number, item in enumerate(contested, 1)}
    template, cards = templates.get_template("finding.html"), []
    pictured = {item.key for item in contested[:MOST_PICTURED]}

    def render(item: Item) -> str:
        return template.render(_card(truth, item, MOST_PICTURES * (item.key in pictured)), anchor=anchors[item.key])

    for progress, card in made(render, contested):
        cards.append(Markup(card))
        yield progress
    labels = (
        label for item in review.items.values() if item.label for label in item.labels if not item.is_stale(label)
    )
    page = templates.get_template("report.html").stream(
        name=truth.app or truth.hide(review.contest.layout.name),
        today=date.today(),
        review=review,
        reviewers=sorted({label.event.reviewer for label in labels}),
        scores=score(sheet_of(review, truth.identities, likely_twins(review.as_read.items()))),
        sealed=truth.sealed,
        left_out={reason: count for reason, count in truth.unsettled().items() if reason != "unsure"},
        anchors=anchors,
        cards=cards,
        pictured=len(pictured),
    )
    page.dump(str(file), "utf-8", "replace")


def _contested(truth: Truth, item: Item) -> bool:
    """The judges differ or defer, the trustees differ, the label goes against the panel, or somebody challenged it."""
    said = {vote.vote for vote in item.votes} | ({item.label.ruling.verdict} if item.label else set())
    challenged = truth.review.ledger.current("challenge", item.key)
    return len(said) > 1 or item.group == "disputed" or item.panel == "design-intent" or bool(challenged)


def _card(truth: Truth, item: Item, pictures: int) -> dict[str, object]:
    review, finding, label = truth.review, item.finding, item.label
    run, spot = review.runs[finding.run], label.ruling.spot if label else None
    captures = truth.pictured(item, pictures)
    kept = [(event, event.read(Proof)) for event in item.proofs]
    kept = [(event, proof) for event, proof in kept if proof.fingerprint == finding.fingerprint]
    return {
        "item": item,
        "finding": finding,
        "who": truth.identity(finding),
        "entries": entries(finding),
        "pictures": [(each.id, annotated(run, each, finding, spot, LONG_EDGE)) for each in captures],
        "votes": minority_first(item.votes),
        "labels": [each for each in item.labels if not item.is_stale(each)] if label else [],
        "challenges": challenges.standings(review.ledger, item, label.event.reviewer if label else ""),
        "proofs": [(event, proof, list(_shots(truth, proof))) for event, proof in kept],
    }


def _shots(truth: Truth, proof: Proof) -> Iterator[tuple[str, Picture | None]]:
    """Where it began, and how it ended."""
    steps = {step.shot: f"Step {number}" for number, step in enumerate(proof.steps, 1)}
    for shot in proof.shots[:1] + proof.shots[1:][1 - MOST_PICTURES :]:
        yield steps.get(shot.name, shot.name), fitted(truth.blob(shot.image), LONG_EDGE)


def _templates(truth: Truth) -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(paths.resource("templates")),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.globals.update(wording=wording, told=proofs, hide=truth.hide, counted=counted, dollars=prices.dollars)
    templates.filters.update(prose=lambda text: _prose(truth.hide(text)), shown=words.shown, embedded=_embedded)
    return templates


def _prose(text: str) -> Markup:
    """Escaped, with what the writer put in backticks as code."""
    parts = enumerate(CODE.split(text))
    return Markup("").join(Markup("<code>{}</code>").format(part) if at % 2 else part for at, part in parts)


def _embedded(picture: Picture) -> str:
    return "data:image/webp;base64," + base64.b64encode(picture.saved("WEBP", quality=82, method=0)).decode()
