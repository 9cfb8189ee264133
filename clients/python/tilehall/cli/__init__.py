"""The `tilehall` command.
It is the only code that may import both the server and the clients."""

import click

from tilehall.cli import services


@click.group(context_settings={"help_option_names": ["-h", "--help"], "show_default": True, "max_content_width": 120})
@click.version_option(package_name="tilehall")
def main() -> None:
    """Hidden-information tile games over websockets."""


for command in (services.serve, services.gateway, services.worker, services.bots):
    main.add_command(command)
