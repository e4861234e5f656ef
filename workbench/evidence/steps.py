"""Where actions and captures stand in relation to each other."""

from collections import defaultdict

from workbench.evidence.models import Action, Run


def actions_after(run: Run) -> dict[str, list[Action]]:
    """What was done after each capture and before the next. Those before the first capture are under ""."""
    following: dict[str, list[Action]] = defaultdict(list)
    latest = ""
    for action in run.actions:
        if action.do == "capture":
            latest = action.capture or ""
        else:
            following[latest].append(action)
    return dict(following)
