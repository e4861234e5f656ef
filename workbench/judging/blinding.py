"""A copy of a contest that can be handed to a judge: its runs shuffled, its names masked, and no labels or votes."""

import json
import os
import random
import re
import shutil
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import asdict, replace

from workbench.base.errors import WorkbenchError
from workbench.base.files import write_whole
from workbench.base.wording import counted
from workbench.evidence import masking, names
from workbench.evidence.archives import filling
from workbench.evidence.checksums import contest_sums, read_sums
from workbench.evidence.folders import MAX_TEXT_BYTES, Unreadable, list_files, read_bytes
from workbench.evidence.leaks import (
    Mask,
    as_text,
    identity_names,
    is_image,
    last_words,
    may_hold_rulings,
    run_files,
)
from workbench.evidence.metadata import split_metadata
from workbench.evidence.models import Contest, Identity, Problem, Run, RunSource
from workbench.evidence.runfiles import RunFiles
from workbench.evidence.transcripts import joining
from workbench.evidence.vocabulary import renamed_runs
from workbench.judging.source import Source


class Masked(Struct, frozen=True):
    path: str  # In the copy.
    where: str  # `name`, `text` or `metadata`.
    count: int


class Blinded(Struct, frozen=True):
    """It does not repeat a name or an old folder, so reading it keeps the trustee blind."""

    folder: str
    runs: list[str]
    identities: str
    masked: list[Masked]
    unmasked: list[Problem]
    left_out: list[Problem]

    def lines(self) -> Iterator[str]:
        yield f"Copied {counted(len(self.runs), 'run')} to {self.folder}."
        yield f"Who is who, and which names were masked, is in {self.identities}: keep that from the judges."
        yield from (f"NOT MASKED {each.path}: {each.message}" for each in self.unmasked)
        yield from (f"Masked {counted(each.count, 'name')} in the {each.where} of {each.path}" for each in self.masked)
        yield from (f"Left out {each.path}: {each.message}" for each in self.left_out)
        if not (self.masked or self.unmasked):
            yield "No model, vendor or tool name was found."


def blind(contest: Contest, identities: Mapping[str, Identity], source: Source | None, dest: Path) -> Blinded:
    dest = dest.expanduser().resolve()
    sealed = dest.with_name(f"{dest.name}.identities.json")
    if dest.is_relative_to(Path(contest.layout.root).resolve()):
        raise WorkbenchError(f"{dest} is inside the contest, which is never changed. Choose a folder outside it.")
    if os.path.lexists(sealed) or (dest.exists() and (not dest.is_dir() or any(dest.iterdir()))):
        raise WorkbenchError(f"{sealed if os.path.lexists(sealed) else dest} is already there. Choose a new folder.")
    runs = [
        each
        for each in zip(contest.runs, contest.layout.runs, strict=True)
        if contest.layout.focus in (None, each[0].id)
    ]
    random.SystemRandom().shuffle(runs)
    renamed = {run.id: f"run-{number}" for number, (run, _) in enumerate(runs, 1)}
    mask = Mask(identity_names(identities.values()))
    report = Blinded(str(dest), list(renamed.values()), str(sealed), [], [], [])
    who: dict[str, Any] = {}
    with filling(dest) as scratch:
        for run, origin in runs:
            copy = _Copy(run, origin, renamed, mask, report)
            copy.write(scratch)
            identity = msgspec.to_builtins(identities.get(run.id, Identity(stack=run.id)))
            identity["inherits_from"] = renamed.get(identity["inherits_from"], identity["inherits_from"])
            hidden = sorted({re.sub(masking.API_KEY, "an API key", name) for name in copy.stand_ins})
            who[renamed[run.id]] = identity | {"copied_from": run.id, "masked": hidden}
        unfinished = renamed_runs(contest.rules.unfinished, renamed)
        rules = asdict(replace(contest.rules, source="source" if source else "", unfinished=unfinished))
        lines = (f"{name} = {json.dumps(value, ensure_ascii=False)}\n" for name, value in rules.items() if value)
        (scratch / "contest.toml").write_text(mask.apply("".join(lines)), "utf-8")
        if source:
            source.copy_to(scratch / "source")
        scratch.chmod(0o755)
        write_whole(sealed, json.dumps(who, indent=2, ensure_ascii=False).encode())
    return report


def _attached(run: Run, files: RunFiles) -> dict[str, str]:
    """What a run owes to a transcript is in the store, which stays behind, so the copy gets it as files."""
    told = next((log for log in run.logs if log.path == joining.LOG), None)
    made = {}
    if told and (len(run.logs) == 1 or any(finding.log == told.path for finding in run.findings)):
        made["transcript-log.md"] = told.text
    if told and run.actions and not any(names.base_name(path) == names.ACTIONS for path in files.paths):
        made[names.ACTIONS] = msgspec.json.Encoder().encode_lines(run.actions).decode()
    return made


class _Copy:
    def __init__(self, run: Run, origin: RunSource, renamed: Mapping[str, str], mask: Mask, report: Blinded) -> None:
        self._run, self._name, self._mask, self._report, self._renamed = run, renamed[run.id], mask, report, renamed
        self.stand_ins: dict[str, str] = {}
        files = RunFiles(run.folder, run.folder)
        self._outer_sums = contest_sums(origin, files)
        listed = (path for capture in run.captures for path, _ in capture.checksums)
        self._locked = {*listed, *(path for path, _ in (*read_sums(files), *self._outer_sums))}
        snapshot = list_files(f"{run.folder}/{run.snapshot}", run.folder)[0] if run.snapshot else []
        self._snapshot = [f"{run.snapshot}/{path}" for path in snapshot]
        self._attached = _attached(run, files)
        self._logs = {log.path for log in run.logs} - {joining.LOG}
        read = self._logs | {path for each in run.captures for path in (each.image, each.tree, *each.crops) if path}
        # A report that was opened alone may share its folder with anything.
        self._paths = sorted(read.union(() if origin.report else run_files(run)))
        self._addresses = last_words([run])
        # A file that a checksummed log cites by name must keep that name.
        fixed = "\n".join(log.text for log in run.logs if log.path in self._locked)
        stems = {names.base_name(path).partition(".")[0] for path in self._paths if fixed and mask.find(path)}
        kept = sorted((re.escape(stem) for stem in stems if mask.find(stem) and stem in fixed), key=len, reverse=True)
        folders = "|".join(map(re.escape, renamed))
        self._words = re.compile(
            rf"(?P<kept>{'|'.join(kept) or '(?!)'})|(?<![\w.-])(?P<folder>{folders})(?=[/\\])"
            f"|(?i:{mask.pattern.pattern})"
        )

    def _masked(self, text: str, *, folders: bool = True) -> tuple[str, int]:
        """Each name has a plain word of its own, so that files stay apart and citations still find them."""
        count = 0

        def stand_in(found: re.Match[str]) -> str:
            nonlocal count
            if found["kept"]:
                return found[0]
            if found["folder"] and folders:
                return self._renamed[found[0]]
            if found["folder"]:
                return self._mask.apply(found[0])
            count += 1
            return self.stand_ins.setdefault(found[0].lower(), f"masked{len(self.stand_ins) + 1}")

        plain = not self._mask.find(text) and not any(name in text for name in self._renamed)
        return text if plain else self._words.sub(stand_in, text), count

    def write(self, root: Path) -> None:
        (root / self._name).mkdir()
        for name, text in self._attached.items():
            (root / self._name / name).write_text(self._masked(text)[0], "utf-8", "replace")
        if not self._paths:
            self._report.left_out.append(Problem(self._name, "Nothing of this run could be read."))
        for path in (*self._paths, *self._snapshot):
            new, count = self._masked(path, folders=False)
            file, shown = Path(self._run.folder, path), f"{self._name}/{self._mask.apply(new)}"
            try:
                data = self._content(path, read_bytes(file, MAX_TEXT_BYTES), shown)
            except Unreadable as error:
                self._report.left_out.append(Problem(shown, error.cause))
                continue
            self._note(shown, "name", count)
            if self._mask.find(new):
                self._report.unmasked.append(
                    Problem(shown, "Its name gives a name away, and a checksummed log cites it.")
                )
            copy = root / self._name / new
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(data)
            shutil.copystat(file, copy)  # Some runs' captures are ordered by nothing but their times.
        if self._outer_sums:
            sums = (f"{digest}  {self._masked(path, folders=False)[0]}\n" for path, digest in self._outer_sums)
            (root / self._name / "contest.sha256sums").write_text("".join(sums), "utf-8")

    def _content(self, path: str, data: bytes, shown: str) -> bytes:
        if is_image(path):
            clean, said = split_metadata(data)
            where, count = "metadata", len({name.lower() for name in self._mask.find(said)})
        elif (text := as_text(data)) is not None:
            if path not in self._logs and path not in self._locked and may_hold_rulings(text, self._addresses):
                raise Unreadable(path, "It looks like an export or a ballot, and may hold labels or votes.")
            masked, count = (text, len(self._mask.find(text))) if path in self._locked else self._masked(text)
            where, clean = "text", data if masked == text else masked.encode(errors="replace")
        elif path in self._locked or path in self._snapshot:
            if self._mask.find(data.decode("latin-1")):
                self._report.unmasked.append(
                    Problem(shown, "It gives a name away, and is not text that can be masked.")
                )
            return data
        else:
            raise Unreadable(path, "It is neither text nor an image, so it cannot be searched for names.")
        if count and path in self._locked:
            cause = f"Its {where} gives a name away, and masking that would break its checksum."
            self._report.unmasked.append(Problem(shown, cause))
        if path in self._locked or (where == "metadata" and not count):
            return data
        self._note(shown, where, count)
        return clean

    def _note(self, shown: str, where: str, count: int) -> None:
        if count:
            self._report.masked.append(Masked(shown, where, count))
