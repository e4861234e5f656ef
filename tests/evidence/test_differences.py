import io

from PIL import Image, ImageDraw

from workbench.evidence.differences import pixel_difference, tree_difference
from workbench.evidence.screen import Node, Rect, Tree


def screen(*texts, top=100):
    nodes = (Node("StaticText", text, frame=Rect(0, top + 30 * row, 99, 20)) for row, text in enumerate(texts))
    return Tree(tuple(nodes), (440, 956))


def words(before, after):
    return [change.words for change in tree_difference(before, after)]


def test_a_figure_is_named_by_its_caption_even_when_it_has_a_twin():
    before = screen("Net worth", "$7,672.98", "Cash", "$7,672.98")
    assert words(before, screen("Net worth", "$12.14", "Cash", "$7,672.98")) == ["Net worth $7,672.98 → $12.14"]


def test_elements_that_moved_together_are_one_change():
    assert words(screen("A", "B"), screen("A", "B", "C", top=140)) == ["New: C", "2 elements moved down 40"]


def test_the_clock_is_ignored():
    assert not words(screen("9:41", top=10), screen("10:02", top=10))


def picture(clock, amount, kind="PNG", size=(880, 1912)):
    image, out = Image.new("RGB", (880, 1912), "white"), io.BytesIO()
    ImageDraw.Draw(image).text((60, 30), clock, "black", font_size=40)
    ImageDraw.Draw(image).text((60, 400), amount, "black", font_size=40)
    image.resize(size, Image.Resampling.LANCZOS).save(out, kind, quality=70)
    return out.getvalue()


def test_pixels_differ_by_a_digit_and_not_by_compression_or_the_clock():
    recorded = picture("9:41", "$10.00", "WEBP", (361, 784))
    assert pixel_difference(recorded, picture("10:02", "$10.00")).share == 0
    left, top, right, bottom = Image.open(
        io.BytesIO(pixel_difference(recorded, picture("9:41", "$17.00")).mask)
    ).getbbox()
    assert 30 < left < right < 70
    assert 160 < top < bottom < 190
