import math
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import click

from workbench.cli.common import json_option, report
from workbench.evidence.models import Action
from workbench.evidence.screen import Rect
from workbench.replay import recording
from workbench.replay.recording import Answer, Request

device_option = click.option(
    "--device", required=True, metavar="D", help="practice, idb:UDID, idb:HOST:PORT or web:URL."
)
app_option = click.option(
    "--app", default="", metavar="BUNDLE_ID", help="The app to snapshot and launch on a simulator."
)
seconds_option = click.option("--seconds", type=click.FloatRange(0, 60), help="How long the finger stays down.")


@click.group("record")
@click.argument("run", type=click.Path(path_type=Path, file_okay=False))
@click.pass_context
def command(context: click.Context, run: Path) -> None:
    """Record a run in the folder RUN, one command for each action."""
    context.obj = run


def _lines(answer: Answer) -> Iterator[str]:
    yield from filter(None, (answer.did, *answer.files))
    yield from answer.outline
    left = "" if answer.minutes_left is None else f", {answer.minutes_left:g} left"
    stops = f" Stops not yet captured: {', '.join(answer.stops_left)}." if answer.stops_left else ""
    yield f"{answer.minutes_used:g} minutes used{left}.{stops}"


def _asks(name: str) -> Callable[[Callable[..., Request | Action]], None]:
    """Declare a subcommand by a function that turns its arguments into a request."""

    def declare(make: Callable[..., Request | Action]) -> None:
        # Unknown options are arguments, so that text such as -5 can be typed.
        subcommand = command.command(name, context_settings={"ignore_unknown_options": True})(json_option(make))

        def send(as_json: bool, **arguments: Any) -> None:
            made = make(**arguments)
            request = Request("perform", made) if isinstance(made, Action) else made
            answer = recording.ask(click.get_current_context().obj, request)
            report(as_json, answer, _lines(answer))

        subcommand.callback = send

    return declare


class _Coordinate(click.types.FloatParamType):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> float:
        number = float(super().convert(value, param, ctx))
        return number if math.isfinite(number) else self.fail(f"{value} is not a position.", param, ctx)


@command.command()
@device_option
@app_option
@json_option
@click.pass_obj
def start(run: Path, device: str, app: str, as_json: bool) -> None:
    """Connect, keep the app's data as the run's snapshot, and launch it."""
    answer = recording.start(run, device, app)
    report(as_json, answer, _lines(answer))


@command.command(hidden=True)
@device_option
@app_option
@click.pass_obj
def host(run: Path, device: str, app: str) -> None:
    from workbench.replay.host import serve

    serve(run, device, app)


@_asks("capture")
@click.argument("name")
def _capture(name: str) -> Request:
    """Write the screenshot, tree and manifest of the screen called NAME."""
    return Request("capture", text=name)


@_asks("crop")
@click.argument("what")
@click.argument("region", nargs=4, type=_Coordinate(), metavar="X Y WIDTH HEIGHT")
@click.option("--of", "capture", default="", metavar="CAPTURE", help="An earlier capture, such as home-2.")
def _crop(what: str, region: tuple[float, float, float, float], capture: str) -> Request:
    """Write a full-size detail of a capture, by default the latest."""
    return Request("crop", text=what, region=Rect(*region), capture=capture)


@_asks("look")
def _look() -> Request:
    """Print the outline of the screen, and record nothing."""
    return Request("look")


@_asks("tap")
@click.argument("where", nargs=-1, required=True, metavar="X Y | TEXT")
@seconds_option
def _tap(where: tuple[str, ...], seconds: float | None) -> Request | Action:
    """Tap a position, or the centre of the element with this text or identifier."""
    if len(where) == 2 and all(each.replace(".", "", 1).isdecimal() for each in where):
        return Action("tap", x=float(where[0]), y=float(where[1]), seconds=seconds)
    if seconds:
        raise click.UsageError("--seconds needs a position: tap X Y.")
    return Request("tap-text", text=" ".join(where))


@_asks("swipe")
@click.argument("path", nargs=4, type=_Coordinate(), metavar="X1 Y1 X2 Y2")
@seconds_option
def _swipe(path: tuple[float, float, float, float], seconds: float | None) -> Action:
    """Drag from one position to another. A swipe up scrolls down."""
    return Action("swipe", start=path[:2], end=path[2:], seconds=seconds)


@_asks("text")
@click.argument("text")
def _text(text: str) -> Action:
    """Type into the field that has the focus."""
    return Action("text", text=text)


@_asks("key")
@click.argument("key")
def _key(key: str) -> Action:
    """Press enter, backspace, delete, tab, escape, space, an arrow such as up, or a HID key code."""
    return Action("key", key=key)


@_asks("button")
@click.argument("button")
def _button(button: str) -> Action:
    """Press a button of the device, such as home or lock; on the web, back or home."""
    return Action("button", button=button)


@_asks("launch")
def _launch() -> Action:
    """Open the app, or bring it to the front."""
    return Action("launch")


@_asks("terminate")
def _terminate() -> Action:
    """Quit the app."""
    return Action("terminate")


@_asks("open-url")
@click.argument("url")
def _open_url(url: str) -> Action:
    """Open a link on the device."""
    return Action("open-url", url=url)


@_asks("wait")
@click.argument("seconds", type=click.FloatRange(0, 60))
def _wait(seconds: float) -> Action:
    """Let time pass, in the replay too."""
    return Action("wait", seconds=seconds)


@_asks("stop")
def _stop() -> Request:
    """End the recording, and the practice simulator or browser with it."""
    return Request("stop")
