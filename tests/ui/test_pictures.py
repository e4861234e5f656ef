"""Qt is never left to guess a screenshot's format, since that can deadlock a thread."""

import pytest
from PIL import Image

from workbench.evidence.images import encoded
from workbench.ui.pictures import image_from


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "WEBP"])
def test_each_kind_of_screenshot_is_decoded(qapp, kind):
    assert image_from(encoded(Image.new("RGB", (3, 5)), kind)).size().toTuple() == (3, 5)


@pytest.mark.parametrize("start", [b"", b"RIFF", b"\x89PNG"])
def test_no_other_kind_is_tried(qapp, start):
    assert image_from(start + b'<svg xmlns="http://www.w3.org/2000/svg" width="3" height="5"/>').isNull()
