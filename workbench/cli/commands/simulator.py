import click

from workbench.cli.common import say


@click.command("simulator")
@click.option("--port", type=click.IntRange(0, 65535), default=0, metavar="N", help="Listen here, not on a free port.")
@click.option("--fixed", is_flag=True, help="Run the build of the app in which its bugs are fixed.")
@click.option("--shift", type=click.IntRange(0, 200), default=0, metavar="POINTS", help="Move the layout down.")
@click.option("--attached", is_flag=True, help="Exit when standard input closes.")
def command(port: int, fixed: bool, shift: int, attached: bool) -> None:
    """Run the practice simulator, a phone game that idb can drive."""
    from workbench.practice.companion import serve

    serve(port, fixed, shift, attached, ready=lambda chosen: say(f"listening on 127.0.0.1:{chosen}"))
