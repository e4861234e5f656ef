"""Stands between someone else's actions and the user's device: asks first, backs up, and offers the data back."""

import contextlib
import os
import shlex
import shutil
import tempfile
from collections.abc import Iterable
from datetime import datetime
from pathlib import Path

import msgspec

from workbench.base import paths
from workbench.base.errors import WorkbenchError
from workbench.devices import Device, open_device
from workbench.evidence.folders import require_inside
from workbench.evidence.models import Action, Run


class ConsentNeeded(WorkbenchError):
    """Nothing has been done yet. Show each of `requests` as plain text; on a yes, `Guard.agree` and call again."""

    def __init__(self, requests: tuple[str, ...]) -> None:
        super().__init__(requests)
        self.requests = requests

    def __str__(self) -> str:
        return "\n".join(("This needs your agreement:", *(f"- {each}" for each in self.requests)))


class Origin(msgspec.Struct, frozen=True):
    """Where a backup was taken from."""

    device: str
    app: str


def origin_of(backup: Path) -> Origin:
    try:
        if backup.resolve().parent == (paths.home() / "backups").resolve():
            return msgspec.json.decode((backup / "origin.json").read_bytes(), type=Origin)
    except (OSError, msgspec.DecodeError):
        pass
    raise WorkbenchError(f"{backup} is not one of your backups. `workbench devices` lists them.")


def backups() -> list[Path]:
    """The backups that have not been given back, oldest first."""
    return sorted(file.parent for file in paths.home().glob("backups/*/origin.json"))


def command_to_give_back(backup: Path) -> str:
    return f"workbench devices --give-back {shlex.quote(str(backup))}"


def snapshot_of(run: Run) -> Path | None:
    """A run's starting data, once it is known to hold no link that would send the device a file from outside."""
    if not run.snapshot:
        return None
    folder = Path(run.folder, run.snapshot)
    require_inside(folder, run.folder)
    for parent, folders, files in os.walk(folder):
        for name in (*folders, *files):
            require_inside(os.path.join(parent, name), str(folder))
    return folder


class Guard:
    """Make one for each opened device, and give it to every replay and check.

    Before closing the device, look at `backup`: if there is one, offer to `give_back` the user's own data.
    """

    def __init__(self, device: Device) -> None:
        self.device = device
        self.backup: Path | None = None
        self._agreed: set[str] = set()

    def agree(self, requests: Iterable[str]) -> None:
        """Record the user's yes to the requests of a `ConsentNeeded`. It lasts as long as this guard."""
        self._agreed.update(requests)

    def ask(self, actions: Iterable[Action], *, restores: bool = False) -> None:
        """Raise `ConsentNeeded` unless these actions, and replacing the app's data if `restores`, are agreed to."""
        device, actions = self.device, list(actions)
        requests = []
        if not device.disposable:
            if device.app:
                requests.append(f"Tap and type in {device.app!a} on {device.name}, after backing up its data.")
            else:
                requests.append(f"Tap and type on {device.name}. The app is not known, so its data is NOT backed up.")
            if restores:
                requests.append(f"Replace the data of {device.app!a} with the run's snapshot.")
            others = [each.bundle_id for each in actions if each.bundle_id and each.bundle_id != device.app]
            requests += [f"Launch or stop {app!a}, which is not backed up." for app in others]
        # Spelled in ASCII, so that no control character or look-alike letter can disguise an address.
        requests += [f"Open {each.url!a} on {device.name}." for each in actions if each.do == "open-url"]
        if unanswered := tuple(each for each in dict.fromkeys(requests) if each not in self._agreed):
            raise ConsentNeeded(unanswered)

    def admit(self, actions: Iterable[Action] = (), *, restores: bool = False, restarts: bool = False) -> None:
        """`ask`, and then back up a real device's app if that has not been done.

        The app stays on its screen, unless the caller `restarts` it anyway: a stopped app cannot write during the copy.
        """
        self.ask(actions, restores=restores)
        if not self.device.disposable and self.device.app and not self.backup:
            if restarts:
                self.device.perform(Action("terminate"))
            self._back_up()

    def _back_up(self) -> None:
        shelf = paths.home() / "backups"
        shelf.mkdir(parents=True, exist_ok=True)
        folder = Path(tempfile.mkdtemp(prefix=f"{datetime.now():%Y-%m-%d-%H%M%S}-", dir=shelf))
        try:
            self.device.save_data(folder / "data")
        except BaseException:
            shutil.rmtree(folder)
            raise
        (folder / "origin.json").write_bytes(msgspec.json.encode(Origin(self.device.name, self.device.app)))
        self.backup = folder

    def give_back(self) -> None:
        """Put the user's own data back on the device. The backup is deleted only once that has worked."""
        if self.backup:
            if not (self.backup / "data").is_dir():
                raise WorkbenchError(f"The backup in {self.backup} is gone. The device was left as it is.")
            self.device.restore_data(self.backup / "data")
            shutil.rmtree(self.backup)
            self.backup = None


def give_back(backup: Path) -> Origin:
    """Put a backup that an earlier session left back on the device that it came from."""
    origin = origin_of(backup)
    with contextlib.closing(open_device(origin.device, origin.app)) as device:
        guard = Guard(device)
        guard.backup = backup
        guard.give_back()
    return origin
