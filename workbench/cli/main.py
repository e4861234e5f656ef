"""The `workbench` command: finds the command that was asked for, and turns expected failures into one message."""

import importlib
import keyword
import os
import pkgutil

import click

from workbench.base.errors import WorkbenchError, explain
from workbench.cli import commands
from workbench.cli.common import printable


class Workbench(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(module.name.rstrip("_") for module in pkgutil.iter_modules(commands.__path__))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        module = importlib.import_module(f"{commands.__name__}.{cmd_name}{'_' * keyword.iskeyword(cmd_name)}")
        command: click.Command = module.command
        command.short_help = (command.help or "").partition("\n")[0]  # Wrapped in the list of commands, and not cut.
        return command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Anything that is not a command is for the window, except a bare word that names no file either."""
        if args[:1] == ["help"] and not os.path.lexists("help"):
            args = [*args[1:], "--help"]
        first = args[0] if args else "--"
        names = self.list_commands(ctx)
        if first in (*names, "-h", "--help", "--version"):
            return super().parse_args(ctx, args)
        if first.isalpha() and not os.path.lexists(first) and not ctx.resilient_parsing:  # Completion must not fail.
            import difflib

            near = "".join(f" Did you mean “{name}”?" for name in difflib.get_close_matches(first, names, 1))
            raise click.UsageError(printable(f"There is no command, file or folder “{first}”.{near}"), ctx)
        return super().parse_args(ctx, ["open", *args])

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (WorkbenchError, OSError) as error:
            raise click.ClickException(printable(explain(error))) from error


@click.group(cls=Workbench, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="evidence-workbench")
def workbench() -> None:
    """Review the evidence that AI bug hunters leave, replay it, and write the ground truth.

    `workbench [PATH]` opens the window on a contest, run, report or zip.
    """


def main() -> None:
    workbench(prog_name="workbench")
