import click

from workbench.cli.common import columns, json_option, report


@click.command("doctor")
@json_option
def command(as_json: bool) -> None:
    """Say what is missing for each kind of device, and for judging. Reviewing needs none of it."""
    from workbench.operations.doctor import diagnose

    found = diagnose()
    report(as_json, found, columns(("ready" if each.ready else "missing", each.part, each.message) for each in found))
