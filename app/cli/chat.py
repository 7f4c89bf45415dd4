"""`armchat` with no command: serve the chat."""

from typing import Annotated

import typer

from armchat.app.cli.options import NoBrowserOption, PortOption, Setup, open_engine, option, with_setup

LOOPBACK = "127.0.0.1"


@with_setup()
def chat(
    context: typer.Context,
    setup: Setup,
    port: PortOption = None,
    host: Annotated[str | None, option(metavar="ADDRESS", help=f"Listen here instead of on {LOOPBACK}.")] = None,
    token: Annotated[str | None, option(metavar="TEXT", help="The secret that visitors must bring.")] = None,
    no_browser: NoBrowserOption = False,
    version: Annotated[bool, option("--version", help="Show the version and exit.")] = False,
) -> None:
    """A simulated robot arm that you talk to. With no command, opens the chat in your browser."""
    if version:
        from importlib import metadata

        print(f"armchat {metadata.version('armchat')}")
        raise typer.Exit
    if command := context.invoked_subcommand:
        if setup != Setup() or port is not None or host or token or no_browser:
            context.fail(f"Put options after the command: armchat {command} [OPTIONS].")
        return

    from armchat.app.web.server import serve

    with open_engine(setup.skills) as engine:
        serve(
            engine,
            scene=setup.scene or engine.settings.scene,
            options=setup.options(engine.settings),
            host=host or LOOPBACK,
            port=port,
            token=token,
            open_browser=not no_browser,
        )
