import contextlib

import pytest

from workbench.base import paths
from workbench.devices import open_device
from workbench.evidence.layout import locate
from workbench.evidence.runs import read_run


@pytest.fixture(scope="module")
def practice():
    with contextlib.closing(open_device("practice")) as device:
        yield device


@pytest.fixture(scope="module")
def runs():
    return {source.id: read_run(source) for source in locate(paths.sample()).runs}
