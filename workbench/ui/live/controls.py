"""Everything behind the device's commands, made when the first of them is used."""

import re
from pathlib import Path

from workbench.base.files import write_whole
from workbench.operations import challenging, proving
from workbench.replay.checks import Check, parse_check, read_check
from workbench.review.challenges import Standing, standings
from workbench.review.items import Item
from workbench.review.proofs import Proof
from workbench.ui.kit.dialog import Dialog, choose_file
from workbench.ui.live import challenge, cited, gallery, rerunning, sums
from workbench.ui.live.drafting import Drafter
from workbench.ui.live.remote import Remote
from workbench.ui.live.replaying import Replayer
from workbench.ui.workspace import Workspace


class Controls:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._session = workspace, workspace.session
        self.remote = Remote(workspace)
        self.replayer = Replayer(self.remote)
        self.drafter = Drafter(self.remote, self.replayer)

    def run(self, command: str) -> None:
        remote, replayer, view = self.remote, self.replayer, self.remote.view
        item = self._session.selection.item
        match command:
            case "replay" | "replay-all":
                replayer.replay(whole=command == "replay-all")
            case "replay-step":
                replayer.step()
            case "go-on":
                replayer.go_on()
            case "skip-suggestion":
                replayer.guide.skip()
            case "exact":
                replayer.exact = not replayer.exact
            case "difference":
                remote.likeness.in_detail = not remote.likeness.in_detail
                remote.panel.difference.setChecked(remote.likeness.in_detail)
                remote.show()
            case "tap-element":
                view.tap_chosen()
            case "element-menu":
                view.asked.emit(view.chosen)
            case "scroll-device-down" | "scroll-device-up":
                view.scroll_by(1 if command.endswith("down") else -1)
            case "live":
                remote.reveal(not remote.in_sight)
            case "leave":
                remote.leave()
            case "expect" | "type-on-device":
                typing, expecting = command != "expect" and not view.typing, command == "expect" and not view.expecting
                remote.reveal()
                view.set_mode(typing=typing, expecting=expecting)
            case "device":
                remote.choose(replayer.replay)
            case "give-back":
                remote.give_back()
            case "disconnect":
                remote.disconnect_device()
                remote.reveal(False)
            case "keep-proof":
                self.drafter.keep()
            case "scroll-and-see":
                self.drafter.scroll_and_see()
            case "tap-properly":
                self.drafter.tap_properly()
            case "rerun-all":
                rerunning.rerun_all(remote)
            case "import-challenges":
                challenge.ask_for_file(self._workspace)
            case "math-check" if item:
                sums.SumDialog(self._workspace, item, lambda check: self._run(item, check)).open()
            case "source-check" if item:
                cited.ask(self._workspace, item, lambda check: self._run(item, check))
            case "run-check" if item:
                choose_file(
                    self._workspace, "Run a check", lambda file: self._run(item, read_check(file)), challenge.CHECKS
                )
            case "challenge" if item:
                challenge.ask(self._workspace, item)

    def _run(self, item: Item, check: Check) -> None:
        rerunning.rerun(self.remote, proving.trial(self._session.review, item, check))

    def follow(self, target: tuple[str, ...]) -> None:
        """A link in the card's proofs and challenges."""
        workspace, review = self._workspace, self._session.review
        verb, name, *rest = target
        event = review.ledger.events[name]
        item = review.items[event.subject]
        if event.kind == "challenge":
            [standing] = [
                each for each in standings(review.ledger, item, self._session.desk.reviewer) if each.event == event
            ]
            self._answer(verb, item, standing)
        elif verb == "open":
            gallery.open_proof(workspace, event, *rest)
        elif verb == "rerun":
            self._run(item, parse_check(event.read(Proof).check))
        else:
            data, stem = event.read(Proof).check.encode(), re.sub(r"\W+", "-", item.finding.address)
            file = Path.home() / f"{stem}.check.yaml"
            choose_file(
                workspace, "Save the check", lambda file: write_whole(file, data), challenge.CHECKS, save_as=file
            )

    def _answer(self, verb: str, item: Item, standing: Standing) -> None:
        session, seen = self._session, self._workspace.bench.has_seen_votes(item)
        if verb == "read":
            Dialog(self._workspace, "The challenge’s check", gallery.script(standing.challenge.check)).open()
        elif verb == "answer":
            rerunning.rerun(self.remote, challenging.trial_of(session.review, item, standing))
        elif session.attempt(lambda desk: challenging.uphold(desk, item.key, standing.event.id, votes_shown=seen)):
            session.said.emit(f"{item.finding.address}: the challenge is upheld. Saved.")
