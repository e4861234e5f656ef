import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from tests.contests import write_capture
from workbench.base.errors import WorkbenchError
from workbench.evidence.models import Finding
from workbench.operations.opening import opened
from workbench.review.statements import Correction, Ruling
from workbench.review.store.database import blob_name

pytest_plugins = ["tests.postgres"]


@pytest.fixture(params=["sqlite", "postgresql"])
def desk(request, contest):
    with opened(contest, request.getfixturevalue("team") if request.param == "postgresql" else None) as desk:
        yield desk


def keys(desk, *addresses):
    return [desk.review.find(address).key for address in addresses]


def verdict(desk, address):
    label = desk.review.find(address).label
    return label and label.ruling.verdict


def test_undo_and_redo_only_add_to_history_and_outlast_the_process(desk, contest):
    (key,) = keys(desk, "run-1/F1")
    desk.label(key, Ruling("real"))
    desk.label(key, Ruling("unsure"))
    with opened(contest, desk.url) as later:
        assert later.undo().name == "Label run-1/F1 unsure"
        assert verdict(later, "run-1/F1") == "real"
        later.undo()
        assert (verdict(later, "run-1/F1"), later.undo()) == (None, None)
        later.redo()
        assert verdict(later, "run-1/F1") == "real"
        assert len(later.review.ledger.history("label", key)) == 2


def test_undo_is_of_ones_own_gesture(desk, contest):
    desk.label(*keys(desk, "run-1/F1"), Ruling("real"))
    with opened(contest, desk.url) as colleague:
        colleague.reviewer = "colleague"
        colleague.label(*keys(desk, "run-1/F2"), Ruling("real"))
    desk.undo()
    assert (verdict(desk, "run-1/F1"), verdict(desk, "run-1/F2")) == (None, "real")


def test_a_disagreement_is_disputed_until_a_label_supersedes_both(desk, contest):
    (key,) = keys(desk, "run-1/F1")
    with opened(contest, desk.url) as colleague:
        colleague.reviewer = "colleague"
        colleague.label(key, Ruling("not-a-bug"))
    desk.label(key, Ruling("real"))
    assert (desk.review.queue()[0].key, desk.review.items[key].group) == (key, "disputed")
    desk.label(key, Ruling("real"))
    assert [label.event.reviewer for label in desk.review.items[key].labels] == ["trustee"]
    desk.undo()
    assert desk.review.items[key].group == "disputed"


def test_linking_merges_whole_bugs_and_keeps_their_family(desk):
    one, two, three, four = keys(desk, "run-1/F1", "run-2/F2", "run-1/F2", "run-2/F1")
    desk.write("Family", lambda pen: pen.same_family([three, four]))
    desk.write("Bug", lambda pen: pen.same_bug([one, two]))
    desk.write("Bug", lambda pen: pen.same_bug([three, two]))
    items = desk.review.items
    assert items[one].bug == items[two].bug == items[three].bug != items[four].bug
    assert {desk.review.family(item) for item in items.values()} == {"button-hides-labels"}
    desk.undo()
    assert (items[three].bug, desk.review.family(items[one])) == ("", "")


def test_a_correction_does_not_stale_the_label(desk):
    (key,) = keys(desk, "run-1/F1")
    desk.label(key, Ruling("real"))
    desk.write("Correct", lambda pen: [pen.set("correction", key, Correction("dismissed", "none", ("order",)))])
    item = desk.review.items[key]
    assert (item.finding.stance, item.finding.method, item.finding.captures) == ("dismissed", None, ("order",))
    assert item.label


def test_an_added_finding_goes_stale_with_its_evidence(desk, contest):
    finding = Finding("run-1", "", "Missed", "claimed", captures=("order",))
    (event,) = desk.write("Add", lambda pen: [pen.add_finding(finding, "Missed")])
    desk.label(event.subject, Ruling("real"))
    assert desk.review.find("run-1/T1").missed
    write_capture(contest / "run-1", "order", 2, colour="red")
    with opened(contest, desk.url) as later:
        assert later.review.find("run-1/T1").group == "stale"


def test_a_gesture_that_fails_writes_nothing(desk, contest):
    def draft(pen):
        yield pen.set("bug", *keys(desk, "run-1/F1"), "half")
        raise ValueError

    with pytest.raises(ValueError):
        desk.write("Half", draft)
    with opened(contest, desk.url) as later:
        assert not later.review.ledger.events


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=20)
@given(text=st.text(st.characters(codec="utf-8")))
@example(text="nul \0, \uffff0 \uffff\0 \\u0000 %s :name '; -- 🐞\r\n")
def test_any_text_and_any_bytes_come_back_as_they_were(desk, contest, text):
    desk.reviewer, blob = text, b"\0\xff" + text.encode()
    (event,) = desk.write(text, lambda pen: [pen.set("family", text, text)], [blob, blob])
    with opened(contest, desk.url) as later:
        assert later.review.ledger.events[event.id] == event
        assert later.blob(blob_name(blob)) == blob


def test_text_that_is_not_unicode_is_refused_plainly(desk):
    with pytest.raises(WorkbenchError, match="not valid Unicode"):
        desk.label(*keys(desk, "run-1/F1"), Ruling("real", "caf\udce9"))
    assert verdict(desk, "run-1/F1") is None
