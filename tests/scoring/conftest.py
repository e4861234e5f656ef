import json

import pytest

from tests.contests import write_ballots, write_log

WORDING = {
    "claim": "**Verification:** re-observe.\n**Verdict:** Confirmed",
    "bare": "**Verdict:** VERIFIED",
    "dismissal": "**Verification:** re-observe.\n**Verdict:** Not a bug",
    "open": "**Verdict:** Unsure",
}
VERDICTS = {"r": "real", "n": "not-a-bug", "u": "unsure"}


@pytest.fixture
def build(tmp_path, cli):
    """A contest from lines of `RUN KIND VOTES LABEL [BUG [FAMILY [SEVERITY]]]`, with - for none."""

    def make(*lines, identities=None):
        folder, logs, votes, labels = tmp_path / "built", {}, {}, []
        for line in lines:
            run, kind, cast, label, *more = line.split()
            number = len(logs.setdefault(run, [])) + 1
            word = "".join(chr(ord("a") + int(digit)) for digit in str(len(votes))) + "xy"  # So none is a likely twin.
            said = f"**Observed:** {word}.\n**Hypothesis:** {word}.\n{WORDING[kind]}"
            logs[run].append(f"## F{number}: {word}\n\n{said}\n\n")
            votes[f"{run}/F{number}"] = cast
            if label != "-":
                cells = [each.strip("-") for each in [*more, "-", "-", "-"][:3]]
                labels.append(",".join([f"{run}/F{number}", VERDICTS[label], *cells]))
        for run, entries in logs.items():
            write_log(folder / run, *entries)
        if cast := {address: letters for address, letters in votes.items() if letters != "-"}:
            write_ballots(folder, cast)
        if identities:
            (folder / "identities.json").write_text(json.dumps(identities))
        if labels:
            (tmp_path / "labels.csv").write_text("\n".join(["finding,verdict,bug,family,severity", *labels]))
            cli("import", folder, tmp_path / "labels.csv")
        return folder

    return make


@pytest.fixture
def score(cli):
    return lambda folder, *options: json.loads(cli("score", folder, "--json", *options).stdout)


@pytest.fixture
def rank():
    """Give a judge a family and a ranking."""

    def edit(folder, judge, family, *ranking):
        file = folder / "judges" / f"judge-{judge}.json"
        file.write_text(json.dumps(json.loads(file.read_text()) | {"family": family, "ranking": ranking}))

    return edit
