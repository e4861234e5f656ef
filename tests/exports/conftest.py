import io

import pytest
from PIL import Image

from tests.contests import entry, write_ballots, write_capture, write_log
from workbench.operations.opening import opened
from workbench.review.proofs import Proof, Shot, Step
from workbench.review.store.database import blob_name


@pytest.fixture
def mixed(tmp_path, cli, monkeypatch):
    """A contest with one finding of each standing, which its title names."""
    run = tmp_path / "mixed" / "run-1"
    for sequence, name in enumerate(("train-test", "order")):
        write_capture(run, name, sequence)
    titles = ["Real", "Wrong", "Unsure", "Disputed", "Stale", "Orphaned", "Unlabelled"]
    entries = [entry(number, f"{title} one", "train-test") for number, title in enumerate(titles, 1)]
    entries[1] = entry(2, "Wrong one", "train-test", observed="Unlike order.png it looks wrong")
    write_log(run, *entries, entry(8, "Unseen one"))
    write_ballots(run.parent, {f"run-1/F{number}": "rrn" for number in range(1, 7)} | {"run-1/F7": "rrr"})
    for number, verdict in {1: "real", 2: "not-a-bug", 3: "unsure", 4: "real", 5: "real", 6: "real", 8: "real"}.items():
        cli("label", run.parent, f"run-1/F{number}", verdict, "--note", f"Note {number}")
    with monkeypatch.context() as patch:
        patch.setenv("WORKBENCH_REVIEWER", "colleague")
        cli("label", run.parent, "run-1/F4", "not-a-bug")
    entries[4:6] = [entry(5, "Stale one", "order")]
    write_log(run, *entries, entry(8, "Unseen one"))
    return run.parent


@pytest.fixture
def prove():
    """Keeps a proof of a finding, with one green capture."""

    def keep(contest, address, **fields):
        Image.new("RGB", (200, 400), "green").save(image := io.BytesIO(), "WEBP")
        shots, steps = (Shot("last", blob_name(image.getvalue()), ""),), (Step("look", "holds", shot="last"),)
        with opened(contest) as desk:
            item = desk.review.find(address)
            proof = Proof(item.finding.fingerprint, "practice", shots, steps=steps, **fields)
            desk.write("Prove", lambda pen: [pen.add("proof", item.key, proof)], [image.getvalue()])

    return keep
