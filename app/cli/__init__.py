"""The command line. Each command imports what it needs when it runs, so that `--help` is quick."""

import io
import os
import sys

import typer

from armchat.app.cli import bench, chat, doctor, replay, run, skills, traces
from armchat.sim.errors import ArmchatError

# Rich's help pages would double the time that `--help` takes.
app = typer.Typer(
    name="armchat",
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
app.callback(invoke_without_command=True, subcommand_metavar="[COMMAND]")(chat.chat)
app.command("run")(run.run)
app.command("exec")(run.execute)
app.add_typer(skills.app, name="skills")
app.add_typer(traces.app, name="traces")
app.command("replay")(replay.replay)
app.command("bench")(bench.bench)
app.command("doctor")(doctor.doctor)


def main() -> None:
    """Run a command. Whatever goes wrong ends in a message and an exit status."""
    for stream in (sys.stdin, sys.stdout):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    try:
        app(prog_name="armchat")
    except Exception as error:
        if os.environ.get("ARMCHAT_DEBUG"):
            raise
        from armchat.app.cli.terminal import complain

        if isinstance(error, ArmchatError):
            complain(str(error))
            sys.exit(2)
        complain(f"Unexpected {type(error).__name__}: {error}. Run again with ARMCHAT_DEBUG=1 to see where.")
        sys.exit(1)
