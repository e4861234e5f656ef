from pathlib import Path

import pytest

from tests.audit.hunts import misjudged, read_wordings

WORDINGS = read_wordings(Path(__file__).with_name("wordings.txt"))


@pytest.mark.parametrize("code", WORDINGS)
def test_a_rule_goes_by_what_is_meant_and_not_by_how_it_is_worded(tmp_path, code):
    assert misjudged(tmp_path, code, WORDINGS[code]) == []
