"""The commands that correct how a log was read, and that supply what a run or a ballot lacks."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from workbench.base.wording import counted
from workbench.ui.commands import Command
from workbench.ui.dialogs import correct
from workbench.ui.kit import markup
from workbench.ui.kit.dialog import choose_file
from workbench.ui.kit.text import RIGHT, RichText
from workbench.ui.workspace import Workspace

if TYPE_CHECKING:
    from workbench.evidence.transcripts import Transcript


def install(workspace: Workspace) -> None:
    session, selection = workspace.session, workspace.session.selection
    workspace.page.commands.add(
        Command(
            "correct",
            "Finding",
            "Correct the stance, method or captures…",
            partial(correct.ask, workspace),
            "C",
            lambda: selection.item,
        ),
        Command(
            "from-log",
            "Finding",
            "Make the text selected in the log a finding",
            partial(correct.from_log, workspace),
            "Shift+A",
        ),
    )
    workspace.commands.add(
        Command("attach", "File", "Attach the agent’s transcript to this run…", partial(_attach, workspace)),
        Command(
            "match",
            "File",
            "Match the ballots in prose…",
            partial(_match, workspace),
            enabled=lambda: session.review.papers,
        ),
        Command("ballot", "File", "Write a blank ballot…", partial(_blank_ballot, workspace)),
    )
    reminder = RichText(wrap=False)
    reminder.setAlignment(RIGHT)
    reminder.followed.connect(lambda: workspace.commands.run("match"))
    workspace.tools.addWidget(reminder)

    def remind() -> None:
        waiting = sum(paper.waiting for paper in session.review.papers)
        reminder.say(markup.link(f"{counted(waiting, 'verdict')} to match", "match") if waiting else "")
        reminder.setVisible(bool(waiting))

    session.changed.connect(remind)
    remind()


def _attach(workspace: Workspace) -> None:
    from workbench.operations import transcripts

    session, run = workspace.session, workspace.session.selection.run

    def keep(transcript: "Transcript") -> None:
        session.attempt(lambda desk: session.said.emit(transcripts.attach(desk, run.id, transcript)))

    def read(file: Path) -> None:
        session.long_job(f"Reading {file.name}…", transcripts.read, file, run.captures, done=keep)

    choose_file(workspace, f"The transcript of {run.id}", read, "Transcripts (*.jsonl);;All files (*)")


def _match(workspace: Workspace) -> None:
    from workbench.ui.dialogs.matching import Matching

    Matching(workspace).open()


def _blank_ballot(workspace: Workspace) -> None:
    from workbench.operations.ballots import write_blank_ballot

    session = workspace.session

    def write(file: Path) -> None:
        session.said.emit(f"Wrote a ballot of {counted(write_blank_ballot(session.review, file), 'finding')} to {file}")

    if session.whole():
        choose_file(
            workspace, "Write a blank ballot", write, "Ballots (*.json *.csv)", save_as=Path.home() / "ballot.json"
        )
