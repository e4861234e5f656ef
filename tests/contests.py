"""Builds small contests on disk."""

import hashlib
import io
import json

from PIL import Image


def element(kind, label, x, y, width, height, **more):
    return {"type": kind, "AXLabel": label, "frame": {"x": x, "y": y, "width": width, "height": height}, **more}


def write_capture(run, name, sequence, elements=(), colour=None):
    """A 200 x 400 point screen, captured at twice that."""
    run.mkdir(parents=True, exist_ok=True)
    image = io.BytesIO()
    Image.new("RGB", (400, 800), colour or (sequence * 40 % 256, 90, 140)).save(image, "PNG")
    tree = [element("Application", "", 0, 0, 200, 400), element("StaticText", name, 10, 10, 100, 20), *elements]
    files = {
        "image": (f"{name}.png", image.getvalue()),
        "describe": (f"{name}.describe.json", json.dumps(tree).encode()),
    }
    manifest = {"screen": name, "sequence": sequence}
    for part, (file, data) in files.items():
        (run / file).write_bytes(data)
        manifest[part] = {"path": file, "bytes": len(data), "sha256": hashlib.sha256(data).hexdigest()}
    (run / f"{name}.manifest.json").write_text(json.dumps(manifest))


def entry(number, title, capture=None, observed="It looks wrong", verdict="Confirmed"):
    seen = f"{observed} in {capture}.png." if capture else f"{observed}."
    return (
        f"## F{number}: {title}\n\n**Observed:** {seen}\n**Hypothesis:** {title}.\n"
        f"**Verification:** re-observe.\n**Verdict:** {verdict}\n\n"
    )


def write_log(run, *entries):
    run.mkdir(parents=True, exist_ok=True)
    (run / "log.md").write_text("# Log\n\n" + "".join(entries), encoding="utf-8")


def write_ballots(contest, votes):
    """`votes` has a letter a judge for each address: r(eal), n(ot a bug), d(esign intent), u(nsure) or - for none."""
    words = {"r": "real", "n": "not-a-bug", "d": "design-intent", "u": "unsure"}
    (contest / "judges").mkdir(exist_ok=True)
    for seat in range(max(map(len, votes.values()))):
        cast = [
            {"finding": address, "vote": words[letters[seat]], "method": "re-observe", "reason": f"Reason {seat + 1}"}
            for address, letters in votes.items()
            if letters[seat] != "-"
        ]
        ballot = {"judge": f"judge-{seat + 1}", "votes": cast}
        (contest / "judges" / f"judge-{seat + 1}.json").write_text(json.dumps(ballot))


def small_contest(folder):
    """Two runs of three captures. run-1/F2 is split, run-2/F1 design intent, and the other two unanimous."""
    for run in (folder / "run-1", folder / "run-2"):
        for sequence, name in enumerate(("home", "market", "order")):
            write_capture(run, name, sequence, [element("Button", f"Buy in {run.name}", 20, 300, 160, 44)])
    write_log(folder / "run-1", entry(1, "Price shows zero", "home"), entry(2, "Button hides labels", "market"))
    write_log(folder / "run-2", entry(1, "Days skip weekends", "order"), entry(2, "Zero price shown", "home"))
    write_ballots(folder, {"run-1/F1": "rrr", "run-1/F2": "rrn", "run-2/F1": "rdd", "run-2/F2": "rrr"})
    return folder
