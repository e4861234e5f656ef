import io
import tarfile

import pytest

from workbench.base.errors import WorkbenchError
from workbench.practice.container import Container


@pytest.fixture
def container(tmp_path):
    (tmp_path / "app" / "Documents").mkdir(parents=True)
    (tmp_path / "app" / "Documents" / "old.json").write_text("{}")
    return Container(tmp_path / "app")


def archive(*members):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as tar:
        for name, kind in members:
            member = tarfile.TarInfo(name)
            member.type = kind
            tar.addfile(member)
    return packed.getvalue()


def test_a_pushed_folder_replaces_the_one_that_was_there(container):
    container.unpack(archive(("Documents", tarfile.DIRTYPE), ("Documents/new.json", tarfile.REGTYPE)), ".")
    assert container.names("Documents") == ["new.json"]


@pytest.mark.parametrize("member", [("../beside", tarfile.REGTYPE), ("link", tarfile.SYMTYPE)])
def test_a_push_that_could_lead_outside_changes_nothing(container, member):
    with pytest.raises(WorkbenchError):
        container.unpack(archive(("first", tarfile.REGTYPE), member), "")
    assert [each.name for each in container.root.parent.rglob("*")] == ["app", "Documents", "old.json"]


def test_paths_start_at_the_container(container):
    assert container.names("/") == ["Documents"]
    with pytest.raises(WorkbenchError, match="outside"):
        container.pack("Documents/../..")


def test_removing_the_root_empties_it(container):
    container.remove(".")
    assert container.names("") == []
