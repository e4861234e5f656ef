import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from workbench.base import paths


class Simulator:
    """`workbench simulator` in a process of its own, with the unmodified `idb` command to drive it."""

    def __init__(self, scratch, *options, **environment):
        self.scratch = scratch
        self.process = subprocess.Popen(
            [*paths.own_command(), "simulator", "--attached", *options],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            env=os.environ | {"TMPDIR": str(scratch)} | environment,
        )
        self.greeting = self.process.stdout.readline()
        self.address = self.greeting.split()[-1]

    def idb(self, *arguments, status=0):
        command = [Path(sys.executable).with_name("idb"), "--companion", self.address, *arguments]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        assert done.returncode == status, done.stderr
        return done.stderr if status else done.stdout

    def elements(self):
        return {element["AXUniqueId"]: element for element in json.loads(self.idb("ui", "describe-all"))}


@pytest.fixture
def simulator(tmp_path_factory):
    started = []

    def start(*options, **environment):
        started.append(Simulator(tmp_path_factory.mktemp("simulator"), *options, **environment))
        return started[-1]

    yield start
    for each in started:
        each.process.communicate()
