from pathlib import Path

import click

from workbench.cli.common import columns, json_option, report
from workbench.devices import list_devices
from workbench.replay.guard import backups, command_to_give_back, give_back, origin_of


@click.command("devices")
@click.option("--give-back", "backup", type=click.Path(path_type=Path), help="Put this backup back on its device.")
@json_option
def command(backup: Path | None, as_json: bool) -> None:
    """List the devices that are connected, and the backups of their apps' data."""
    if backup:
        origin = give_back(backup)
        return report(as_json, origin, [f"{origin.app} on {origin.device} has its own data again."])
    listing, kept = list_devices(), {str(folder): origin_of(folder) for folder in backups()}
    offers = [
        f"To give {origin.app} on {origin.device} its data back: {command_to_give_back(Path(folder))}"
        for folder, origin in kept.items()
    ]
    lines = [*columns((each.name, each.title) for each in listing.devices), "", *listing.advice, *offers]
    return report(as_json, {"devices": listing.devices, "advice": listing.advice, "backups": kept}, lines)
