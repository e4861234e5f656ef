"""The card's proofs and challenges. The window loads this at launch, so it imports nothing of devices."""

from collections.abc import Iterator
from functools import partial

from markupsafe import Markup
from PySide6.QtCore import QSize, Qt, QTimer, Signal
from PySide6.QtGui import QImage, QPixmap, QResizeEvent
from PySide6.QtWidgets import QWidget

from workbench.base.wording import counted
from workbench.review.challenges import Standing, standings
from workbench.review.events import Event
from workbench.review.items import Item
from workbench.review.proofs import Proof
from workbench.ui.dialogs.history import local_time
from workbench.ui.kit.controls import Tool, named
from workbench.ui.kit.focus import bring_into_view
from workbench.ui.kit.layout import column, row
from workbench.ui.kit.markup import dotted, heading, link, literal, page, paragraph, strong, tinted, verdict
from workbench.ui.kit.text import RichText
from workbench.ui.pictures import image_from
from workbench.ui.session import Session

# Each result's words and colour. Holding is neither good news nor bad, so it takes no verdict's colour.
RESULTS = {
    "holds": ("Holds", "accent"),
    "does-not-hold": ("Does not hold", "design"),
    "could-not-run": ("Could not run", "warning"),
    "done": ("Done", "muted"),
}
_SHOWS = {"bug": "shows the bug", "no-bug": "shows no bug", None: ""}
_WITH_CAPTURES = {
    "replay": "Replay (R)",
    "scroll-and-see": "Scroll and see (S)",
    "tap-properly": "Tap it properly (T)",
    "math-check": "Math-check",
}
_WITHOUT = {"replay": "Try it on a device (R)"}
_ALWAYS = {"source-check": "Source-check", "challenge": "Challenge"}
OLDER_SHOWN, SHOTS_SHOWN = 5, 6
THUMBNAIL = QSize(52, 96)


def summary(event: Event, proof: Proof) -> Markup:
    """What a proof found, and who ran it where and when."""
    words, colour = RESULTS[proof.result]
    found = dotted([strong(proof.title or "Check"), tinted(colour, words), _SHOWS[proof.shows]])
    about = dotted([proof.device, proof.build and f"build {proof.build}", event.reviewer, local_time(event)])
    return paragraph(found) + paragraph(about, "muted small")


class ProofSection(QWidget):
    """Links are ("command", id), or a verb and the id of a proof's or a challenge's event."""

    followed = Signal(object)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._counted = ("", 0)  # The finding in sight, and how many proofs and challenges it had.
        self._fresh = QTimer(self, singleShot=True, interval=400)
        self.newest, self.rest = RichText(), RichText()
        self.shots = [named(Tool(""), f"The proof’s capture {number + 1}") for number in range(SHOTS_SHOWN)]
        self._pictured: list[tuple[str, str, str]] = []  # (event, shot, blob) for each of `shots`.
        for number, button in enumerate(self.shots):
            button.setIconSize(THUMBNAIL)
            button.setFixedSize(THUMBNAIL + QSize(10, 10))  # The card is scrolled to them before they have loaded.
            button.setToolTip("Open large")
            button.hide()
            button.clicked.connect(partial(self._open, number))
        self.setLayout(column(self.newest, row(*self.shots, None, spacing=0), self.rest, margins=(0, 14, 0, 0)))
        self.rest.setContentsMargins(0, 6, 0, 0)
        self.newest.followed.connect(self.followed)
        self.rest.followed.connect(self.followed)

    def _open(self, number: int) -> None:
        self.followed.emit(("open", *self._pictured[number][:2]))

    def refresh(self) -> None:
        item = self._session.selection.item
        self.setVisible(item is not None)
        if not item:
            return
        ways = (_WITH_CAPTURES if self._session.selection.run.captures else _WITHOUT) | _ALWAYS
        offers = (link(words.replace(" ", "\N{NO-BREAK SPACE}"), "command", name) for name, words in ways.items())
        challenges = standings(self._session.review.ledger, item, self._session.desk.reviewer)
        older = [*_older(item), *([paragraph(dotted(offers), "small spaced")] if item.proofs else [])]
        self.newest.say(
            page(_newest(item) if item.proofs else [heading("Proof", "none yet"), paragraph(dotted(offers), "small")])
        )
        self.rest.say(page([*older, *(part for each in challenges for part in _challenge(each))]))
        self.rest.setVisible(bool(older or challenges))
        shots = [(each.id, shot.name, shot.image) for each in item.proofs[-1:] for shot in each.read(Proof).shots]
        self._picture(shots[-SHOTS_SHOWN:])
        before, self._counted = self._counted, (item.key, len(item.proofs) + len(challenges))
        if before[0] != item.key:
            self._fresh.stop()
        elif before < self._counted:
            self._fresh.start()
            self._come_into_view()

    def _come_into_view(self) -> None:
        QTimer.singleShot(0, self, lambda: bring_into_view(self, self.rect()))

    def resizeEvent(self, event: QResizeEvent) -> None:
        """The card is laid out over several turns after a proof or a challenge has come."""
        if self._fresh.isActive():
            self._come_into_view()

    def _picture(self, shots: list[tuple[str, str, str]]) -> None:
        if shots == self._pictured:
            return
        self._pictured, desk, size = shots, self._session.desk, THUMBNAIL * self.devicePixelRatioF()
        for number, button in enumerate(self.shots):
            button.setVisible(number < len(shots))
            button.setIcon(QPixmap())

        def load() -> list[QImage]:
            images = (image_from(desk.blob(blob) or b"") for *_, blob in shots)
            how = Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation
            return [image if image.isNull() else image.scaled(size, *how) for image in images]

        def show(images: list[QImage]) -> None:
            for button, image in zip(self.shots, images if shots == self._pictured else (), strict=False):
                button.setIcon(QPixmap.fromImage(image))

        if shots:
            self._session.jobs.wait(load, show)


def _actions(event: Event, proof: Proof) -> Markup:
    more = [link("Rerun", "rerun", event.id), link("Save the check…", "save", event.id)] if proof.check else []
    return dotted([link("Open", "open", event.id, ""), *more])


def _newest(item: Item) -> Iterator[Markup]:
    event = item.proofs[-1]
    proof = event.read(Proof)
    yield heading("Proof", _actions(event, proof))
    yield summary(event, proof)
    yield paragraph(literal(proof.why), "small")
    if proof.fingerprint != item.finding.fingerprint:
        yield paragraph("The finding has changed since, so this no longer settles it.", "warning small")
    elif proof.caveat:
        yield paragraph(proof.caveat, "warning small")


def _older(item: Item) -> Iterator[Markup]:
    older = item.proofs[-2::-1]
    for event in older[:OLDER_SHOWN]:
        proof = event.read(Proof)
        words, colour = RESULTS[proof.result]
        title = link(proof.title or "Check", "open", event.id, "")
        yield paragraph(dotted([title, tinted(colour, words), proof.device, local_time(event)]), "muted small")
    if len(older) > OLDER_SHOWN:
        yield paragraph(
            link(f"and {counted(len(older) - OLDER_SHOWN, 'earlier proof')}", "command", "history"), "small"
        )


def _challenge(standing: Standing) -> Iterator[Markup]:
    challenge, name = standing.challenge, standing.event.id
    yield heading("Challenge", dotted([challenge.by, local_time(standing.event)]))
    yield paragraph(verdict(challenge.verdict) + " " + literal(challenge.reason))
    offers: list[Markup] = []
    if challenge.check and standing.state != "upheld":
        offers += link("Read the check", "read", name), link("Rerun it", "answer", name)
    if standing.can_be_upheld:
        offers.append(
            link("Withdraw the finding" if challenge.verdict == "not-a-bug" else "Label it real", "uphold", name)
        )
    yield paragraph(dotted([tinted("muted", str(standing)), *offers]), "small")
