from tests.contests import entry, write_ballots, write_log
from tests.labels import queue


def test_the_window_follows_the_learned_order_and_a_shift_leaves_the_finding_in_sight(sit_down, tmp_path, cli):
    folder = tmp_path / "contest"
    write_log(folder / "run-1", *(entry(n, f"Matter {n}") for n in range(1, 31)))
    write_ballots(folder, {f"run-1/F{n}": ("rnn", "rrn", "nrr", "nrn")[n % 4] for n in range(1, 31)})
    trustee = sit_down(folder)
    for number in range(11, 31):
        cli("label", folder, f"run-1/F{number}", "real" if number % 4 < 2 else "not-a-bug")
    trustee.wait(lambda: len(trustee.session.review.queue()) == 10)
    assert trustee.finding == "run-1/F1" != next(iter(queue(cli, folder)))
    trustee.press("1")
    assert [item.finding.address for item in trustee.session.review.queue()] == list(queue(cli, folder))
    assert trustee.finding in queue(cli, folder)
