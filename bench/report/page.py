"""The report: one HTML file with no scripts, which opens with no network."""

import shlex
from collections.abc import Sequence
from datetime import date
from importlib.metadata import version
from pathlib import Path

import jinja2

from armchat.bench.report import columns
from armchat.bench.report.rows import Row
from armchat.bench.runner import machine
from armchat.bench.runner.plan import Plan


def write_report(plan: Plan, rows: Sequence[Row], folder: Path) -> Path:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    page = templates.get_template("page.html.jinja").render(
        plan=plan,
        rows=rows,
        columns=columns,
        machine=machine.describe(),
        today=date.today(),
        version=version("armchat"),
        home=shlex.quote(str(folder)),
    )
    path = folder / "report.html"
    path.write_text(page, encoding="utf-8")
    return path
