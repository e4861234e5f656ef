import sys

import click

from workbench.cli.common import json_option, report
from workbench.judging.credentials import find_key, forget_key, keep_key


@click.command("key")
@click.argument("action", type=click.Choice(["status", "set", "forget"]), default="status")
@json_option
def command(action: str, as_json: bool) -> None:
    """Keep the Anthropic API key in the system keyring, or say where it comes from. The key is never printed."""
    if action == "set":
        keep_key(click.prompt("API key", hide_input=True, err=True) if sys.stdin.isatty() else sys.stdin.read())
    elif action == "forget":
        forget_key()
    _, origin = find_key()
    report(as_json, {"from": origin or None}, [f"The key comes from {origin}." if origin else "There is no key."])
