"""A run's task prompt, and whether it tells the agent about a bug that it was meant to find."""

import re
from pathlib import Path

from workbench.evidence.models import Run
from workbench.evidence.runfiles import RunFiles
from workbench.evidence.similarity import terms

_WORD = r"(?:(?:task|system|agent|user)[-_ ]?)?(?:prompt|task|instructions|ticket|mission)"
_IN_RUN = re.compile(rf"{_WORD}(?:[-_. ].*)?\.(?:md|txt)", re.IGNORECASE)
# The contest's own folder is also where the trustee keeps notes and exported tickets, which no judge may get.
_IN_CONTEST = re.compile(rf"(?!ticket){_WORD}\.(?:md|txt)", re.IGNORECASE)
_SECTION = re.compile(
    rf"^#+ *{_WORD}:? *\n(.*?)(?=^#|\Z)|^\W{{0,4}}{_WORD}\W{{0,3}}:(.*?)(?=\n\n|\Z)", re.I | re.M | re.S
)
_EMPTY_WORDS = terms("when into not no does do out up app screen bug")
_SHARE = 0.6


def task_prompt(run: Run, root: str) -> str:
    """From files named like `prompt.md` or `task.txt` in the run or its contest, and from such a section of its log."""
    texts = [found[1] or found[2] for log in run.logs for found in _SECTION.finditer(log.text)]
    for folder, named in {run.folder: _IN_RUN, root: _IN_CONTEST}.items():
        names = sorted(file.name for file in Path(folder).iterdir() if named.fullmatch(file.name))
        files = RunFiles(folder, root) if names else None
        texts += (files.text(name) or "" for name in names if files and name in files.present)
    return "\n\n".join(filter(None, texts))


def gives_away(prompt: str, title: str) -> bool:
    """Whether one sentence of the prompt has most of the title's words. The grader looks for other wordings."""
    wanted = terms(title) - _EMPTY_WORDS
    needed = max(_SHARE * len(wanted), min(len(wanted), 3), 2)
    return any(len(wanted & terms(each)) >= needed for each in re.split(r"(?<=[.!?])\s|\n\s*\n|\n\s*[-*\d]", prompt))
