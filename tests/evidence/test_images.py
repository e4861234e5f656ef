import pytest

from tests.evidence.folder_kit import examined, picture, problems, sha, write
from workbench.base.errors import WorkbenchError
from workbench.evidence import images

KINDS = {
    "png": picture(),
    "jpeg": picture("JPEG"),
    "progressive jpeg": picture("JPEG", progressive=True),
    "webp": picture("WEBP"),
    "lossless webp": picture("WEBP", lossless=True),
    "extended webp": picture("WEBP", exif=b"Exif\0\0II*\0"),
}


@pytest.fixture(params=KINDS)
def file(request, tmp_path):
    (tmp_path / "home.png").write_bytes(KINDS[request.param])
    return tmp_path / "home.png"


def test_the_limit_is_applied_to_the_size_in_the_header(file, monkeypatch):
    monkeypatch.setattr(images, "MAX_PIXELS", 40 * 80)
    assert images.read_image(file) == file.read_bytes()
    monkeypatch.setattr(images, "MAX_PIXELS", 40 * 80 - 1)
    with pytest.raises(WorkbenchError, match="40 × 80, over the limit"):
        images.read_image(file)


@pytest.mark.parametrize("kept", [14, -5])
def test_an_image_that_is_cut_short_is_refused(file, kept):
    file.write_bytes(file.read_bytes()[:kept])
    with pytest.raises(WorkbenchError, match=r"home\.png: .*cut short"):
        images.read_image(file)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"<svg/>", "not a PNG"),
        (b"version https://git-lfs.example/spec", "git lfs pull"),
        (KINDS["png"][:45] + b"\xff" * 20 + KINDS["png"][65:], "damaged"),
    ],
    ids=["empty", "other", "pointer", "damaged"],
)
def test_what_is_no_image_is_refused_with_its_cause(tmp_path, data, cause):
    (tmp_path / "home.png").write_bytes(data)
    with pytest.raises(WorkbenchError, match=cause):
        images.check_image(tmp_path / "home.png")


def test_an_image_that_was_cut_short_before_its_checksum_was_taken_is_reported(tmp_path):
    cut = KINDS["webp"][:-5]
    run = examined(write(tmp_path, {"home.webp": cut, "SHA256SUMS": f"{sha(cut)}  home.webp"}))
    assert "cut short" in problems(run)["home.webp"]
