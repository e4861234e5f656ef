import shutil

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from PIL import Image, ImageColor

from tests.contests import entry, write_log
from workbench.evidence.models import Finding
from workbench.evidence.screen import Rect
from workbench.exports import markdown, pictures
from workbench.operations.opening import opened
from workbench.replay.checks import read_check
from workbench.review.statements import Ruling, Spot

CHECK = "holds_means: bug\nsteps:\n- visible: '```'\n"


@pytest.fixture
def tickets(cli, tmp_path):
    def export(contest):
        cli("export", contest, "--format", "bugs", "-o", tmp_path / "bugs")
        return [file.read_text(encoding="utf-8") for file in sorted(tmp_path.glob("bugs/*.md"))]

    return export


def test_only_confirmed_bugs_get_a_ticket(mixed, tickets):
    assert [text.splitlines()[0] for text in tickets(mixed)] == ["# Real one", "# Unseen one"]


def test_reports_of_one_bug_share_a_ticket_and_blocking_bugs_come_first(sample, cli, tickets, tmp_path):
    rows = ["run-4/F1,real,zero,", "run-1/F3,real,zero,", "run-2/F2,unsure,zero,", "run-3/F4,real,,blocking"]
    (tmp_path / "labels.csv").write_text("\n".join(["finding,verdict,bug,severity", *rows]))
    cli("import", sample, tmp_path / "labels.csv")
    first, second = tickets(sample)
    assert "**Severity:** blocking" in first
    assert "**Reported in:** run-1/F3, run-4/F1 (dismissed by the agent)\n" in second


def test_a_ticket_has_steps_source_and_a_check_that_can_be_rerun(sample, cli, prove, tickets, tmp_path):
    cli("label", sample, "run-1/F3", "real")
    prove(sample, "run-1/F3", check=CHECK, shows="bug")
    prove(sample, "run-1/F3", check=CHECK, result="could-not-run")
    (text,) = tickets(sample)
    assert "1. Launch\n2. Tap “Market”" in text and "Confirm order" in text and "Next day" not in text
    assert '> 168          sign = "+" if amount > 0' in text
    assert text.count("It showed the bug") == 1
    tokens = MarkdownIt().parse(text)
    assert CHECK in [token.content for token in tokens if token.type == "fence"]
    assert read_check(*tmp_path.glob("bugs/checks/*")).holds_means == "bug"
    shown = {each.attrs["src"] for token in tokens for each in token.children or () if each.type == "image"}
    assert {tmp_path / "bugs" / name for name in shown} == {*tmp_path.glob("bugs/images/*")} and len(shown) == 2


def test_with_no_recorded_actions_the_steps_are_the_agents_own_or_its_screens(contest, cli, tickets):
    write_log(contest / "run-2", entry(1, "Listed").replace("re-observe.", "\n1. Sign in\n2. Pull down"))
    cli("label", contest, "run-1/F2", "real")
    cli("label", contest, "run-2/F1", "real")
    screens, own = (text.partition("## Steps")[2] for text in tickets(contest))
    assert "1. **home**\n2. **market**\n\n" in screens
    assert "Sign in" in own and "Pull down" in own


def test_a_citation_that_the_source_does_not_bear_out_says_so(sample, cli, tickets):
    cli("label", sample, "run-5/F3", "real", "--note", "Or ../identities.json:3")
    (text,) = tickets(sample)
    assert "There is no such line" in text and "The source has no such file" in text
    shutil.rmtree(sample / "source")
    assert "not at hand" in tickets(sample)[0]


@pytest.mark.parametrize(
    ("spot", "colour", "edge"),
    [(Spot("home", Rect(50, 100, 100, 50)), pictures.MARKED, 100), (None, pictures.QUOTED, 300)],
)
def test_the_screenshot_marks_the_trustees_spot_or_else_the_quoted_text(contest, tickets, tmp_path, spot, colour, edge):
    write_log(contest / "run-1", entry(1, "Dead", "home", observed='"Buy in run-1" does nothing'))
    with opened(contest) as desk:
        desk.label(desk.review.find("run-1/F1").key, Ruling("real", spot=spot))
    assert "**home**" in tickets(contest)[0]
    with Image.open(*tmp_path.glob("bugs/images/*")) as image:
        marked = [y for y in range(image.height) if image.getpixel((200, y)) == ImageColor.getrgb(colour)]
    assert marked[0] == pytest.approx(2 * edge, abs=8)  # The screenshot has two pixels a point.


def test_a_bug_that_every_agent_missed_gets_a_ticket(contest, cli, tickets, tmp_path):
    with opened(contest) as desk:
        finding = Finding("run-1", "", "../../日本語", "claimed", captures=("order",))
        (event,) = desk.write("Add", lambda pen: [pen.add_finding(finding, finding.title)])
        desk.label(event.subject, Ruling("real"))
    assert "missed by every agent" in tickets(contest)[0]
    assert "1 sample" in cli("export", contest, "--format", "inspect", "-o", tmp_path / "set").stdout


@given(st.text(st.sampled_from("a1 .)\n\t`*_[]()<>!#-+=|:~&;\\/")))
@example("![x](http://a/b.png) <img src=x> www.a.b &amp; `<b>`\n---\n| a |\n|:-|\n1. one\n    code\n[a]: b")
def test_evidence_stays_text_in_markdown(text):
    tokens = MarkdownIt("gfm-like").parse(markdown.paragraph(text))
    assert {token.type for token in tokens} <= {"paragraph_open", "inline", "paragraph_close"}
    parts = [part for token in tokens for part in token.children or ()]
    assert {part.type for part in parts} <= {"text", "code_inline", "hardbreak"}
    assert "".join("".join(part.content for part in parts).replace("`", "").split()) == "".join(
        text.replace("`", "").split()
    )
