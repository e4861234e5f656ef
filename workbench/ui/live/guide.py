"""Steering by hand where no action log leads, with the log's own words offered one step at a time."""

from workbench.evidence.models import Block, Run
from workbench.ui.kit.markup import dotted, link, paragraph, strong
from workbench.ui.live.remote import Remote


class Guide:
    def __init__(self, remote: Remote) -> None:
        self._remote = remote
        self.run = ""  # The one being steered.
        self._blocks: list[Block] = []
        remote.disconnected.connect(self.forget)
        remote.matched.connect(self._catch_up)

    def forget(self) -> None:
        self.run, self._blocks = "", []

    def begin(self, run: Run) -> None:
        def done(_: object) -> None:
            self.run = run.id
            self._blocks = [block for log in run.logs for block in log.blocks if block.action]
            self._offer()

        self._remote.do("Opening the app…", lambda _, live: live.hand_over(run), done)

    def _offer(self) -> None:
        note = paragraph("No action log leads here. Steer by hand: the heading says when the screens match.", "small")
        if self._blocks:
            block = self._blocks[0]
            offers = dotted([link("Do it (.)", "command", "replay-step"), link("Skip", "command", "skip-suggestion")])
            note = paragraph(strong(f"Suggested on {block.screen}: ") + block.action[:200], "small")
            note += paragraph(offers, "small")
        self._remote.tell(note)

    def _catch_up(self, capture: str) -> None:
        """The trustee has got to a later screen by hand."""
        ahead = [block.capture for block in self._blocks]
        if self._remote.selection.run.id == self.run and capture in ahead[1:] and capture != ahead[0]:
            del self._blocks[: ahead.index(capture)]
            self._offer()

    def skip(self) -> None:
        if self._blocks:
            del self._blocks[0]
            self._offer()

    def take(self, run: Run) -> None:
        """Do the step on offer, on the screen as it now is."""
        remote, owner = self._remote, self._remote.selection.key or ""
        if self.run != run.id:
            return self.begin(run)
        if not self._blocks:
            return remote.session.said.emit("The log suggests no more steps. Steer by hand.")
        block = self._blocks[0]

        def done(did: object) -> None:
            if did:
                remote.steered_for = owner
                self.skip()
                if self._blocks and self._blocks[0].capture and remote.selection.run.id == run.id:
                    remote.selection.go(run.id, self._blocks[0].capture)
            remote.session.said.emit(
                f"Suggested, and done: {did}"
                if did
                else "That step fits nothing on this screen. Do it by hand, or skip it."
            )

        return remote.do("Taking the suggested step…", lambda _, live: live.take_suggestion(owner, block.action), done)
