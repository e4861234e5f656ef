"""Small runs with one flaw each, to try many wordings of a finding on."""

import json
import shutil

from tests.contests import element, write_capture, write_log
from workbench.operations.auditing import audit
from workbench.operations.opening import opened
from workbench.operations.source import source_folder
from workbench.operations.warnings import entries, order_for

SHOP = [
    element("StaticText", "Total", 10, 40, 60, 20),
    element("StaticText", "$1,249.50", 100, 40, 80, 20),
    element("StaticText", "3 items at $416.50", 10, 70, 150, 20),
    element("StaticText", "12 days left", 10, 100, 100, 20),
    element("StaticText", "Saving 7.5%", 10, 130, 100, 20),
    element("Button", "Checkout", 20, 300, 160, 44),
    element("StaticText", "Delivery terms", 10, 420, 150, 20),
]
CODE = """import { round } from './round';

export function formatGain(amount: number) {
  const sign = amount > 0 ? '+' : '-';
  const cents = round(Math.abs(amount), 2);
  return `${sign}$${cents}`;
}

const styles = {
  badge: { width: 48, height: 20 },
};
"""


def finding(number, observed, title="A fault", verification="re-observe", verdict="Confirmed"):
    return (
        f"## F{number}: {title}\n\n**Observed:** {observed}\n**Hypothesis:** A bug.\n"
        f"**Verification:** {verification}\n**Verdict:** {verdict}\n\n"
    )


def write_actions(run, *actions):
    """A string marks a capture."""
    lines = ({"do": "capture", "capture": each} if isinstance(each, str) else each for each in actions)
    (run / "actions.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))


def tap(x, y):
    return {"do": "tap", "x": x, "y": y}


def shop(folder, *findings):
    """Nobody scrolls, the tap on Checkout misses, and `cart` and `cart-2` are one picture."""
    run = folder / "run-1"
    write_capture(run, "cart", 0, SHOP)
    for kind in ("png", "describe.json"):
        shutil.copy(run / f"cart.{kind}", run / f"cart-2.{kind}")
    write_actions(run, "cart", tap(100, 285), "cart-2")
    write_log(run, *findings)
    (folder / "contest.toml").write_text('source = "source"')
    (folder / "source/app/(shop)").mkdir(parents=True, exist_ok=True)
    (folder / "source/app/(shop)/gain.tsx").write_text(CODE)
    return run


def warnings(folder, code=""):
    with opened(folder) as desk:
        review = desk.review
        found = entries(review, audit(order_for(review, list(review.runs), source_folder(review.contest))))
    return [entry.warning for entry in found if entry.warning.code.startswith(code)]


def misjudged(folder, code, lines):
    """The wordings that get the wrong answer. One that starts with `+` deserves the warning, and with `-` does not."""
    cited = ("" if ".png" in line else " See cart.png." for line in lines)
    shop(folder, *(finding(n, line[2:] + more) for n, (line, more) in enumerate(zip(lines, cited, strict=True), 1)))
    warned = {each.finding for each in warnings(folder, code)}
    return [line for n, line in enumerate(lines, 1) if (f"run-1/F{n}" in warned) != line.startswith("+")]


def read_wordings(file):
    """By the code in brackets that they stand under."""
    sections = (section.partition("]\n") for section in f"\n{file.read_text('utf-8')}".split("\n[")[1:])
    return {code: [line for line in body.split("\n") if line] for code, _, body in sections}
