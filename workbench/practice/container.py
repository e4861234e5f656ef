"""The app's data folder. It never holds a link, so a path that is inside it by name is inside it in fact."""

import io
import os
import shutil
import tarfile
from pathlib import Path, PurePosixPath

from workbench.base.errors import WorkbenchError

LIMIT = 32 * 2**20


class Container:
    def __init__(self, root: Path) -> None:
        self.root = root

    def locate(self, *names: str) -> Path:
        parts = [part for name in names for part in PurePosixPath(name.lstrip("/")).parts]
        if any(part == ".." or "\0" in part for part in parts):
            raise WorkbenchError(f"{'/'.join(names)} is outside the app's container. Give a path such as Documents.")
        return self.root.joinpath(*parts)

    def names(self, path: str) -> list[str]:
        found = self.locate(path)
        return [found.name] if found.is_file() else sorted(os.listdir(found))

    def remove(self, path: str) -> None:
        found = self.locate(path)
        if found == self.root:
            for name in self.names(""):
                self.remove(name)
        elif found.is_dir():
            shutil.rmtree(found)
        else:
            found.unlink()

    def pack(self, path: str) -> bytes:
        """A file, or what a folder holds, as a gzipped tar."""
        found, packed = self.locate(path), io.BytesIO()
        with tarfile.open(fileobj=packed, mode="w:gz") as archive:
            archive.add(found, "." if found.is_dir() else found.name)
        return packed.getvalue()

    def unpack(self, packed: bytes, folder: str) -> None:
        """Put an archive's files and folders into `folder`, in place of any with the same names."""
        with tarfile.open(fileobj=io.BytesIO(packed)) as archive:
            members, size = [], 0
            for member in archive:
                size += member.size + tarfile.BLOCKSIZE
                if size > LIMIT:
                    raise WorkbenchError(f"The practice simulator takes at most {LIMIT >> 20} MB in one push.")
                if not (member.isfile() or member.isdir()):
                    raise WorkbenchError(f"{member.name} is a link or a device. Push only files and folders.")
                members.append((member, self.locate(folder, member.name)))
            for member, target in members:
                if target != self.locate(folder) and target.exists():
                    self.remove(str(target.relative_to(self.root)))
                target.parent.mkdir(parents=True, exist_ok=True)
                if content := archive.extractfile(member):
                    target.write_bytes(content.read())
                else:
                    target.mkdir(exist_ok=True)
