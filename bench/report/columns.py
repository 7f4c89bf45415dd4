"""The main table's cells, as the terminal and the report both show them."""

from collections.abc import Callable, Iterator, Sequence

from armchat.bench.report.intervals import Estimate
from armchat.bench.report.rows import Row


def percent(figure: Estimate | None) -> str:
    return f"{figure.value:.1%} ({figure.low * 100:.0f}-{figure.high * 100:.0f})" if figure else "-"


def seconds(figure: Estimate | None) -> str:
    return f"{figure.value:.2f} s ({figure.low:.2f}-{figure.high:.2f})" if figure else "-"


def _number(figure: Estimate | None, digits: int) -> str:
    return f"{figure.value:.{digits}f}" if figure else "-"


COLUMNS: dict[str, Callable[[Row], str]] = {
    "System": lambda row: row.system,
    "Episodes": lambda row: str(len(row.attempts)),
    "Success": lambda row: percent(row.figures["success"]),
    "Wrong yet done": lambda row: percent(row.figures["wrong_done"]),
    "Asked": lambda row: percent(row.figures["asked"]),
    "Calls": lambda row: _number(row.figures["model_calls"], 2),
    "Tokens": lambda row: _number(row.figures["tokens"], 0),
    "First motion": lambda row: seconds(row.figures["first_motion_p50"]),
    "First motion, p95": lambda row: seconds(row.figures["first_motion_p95"]),
    "Whole request": lambda row: seconds(row.figures["seconds"]),
    "Memory": lambda row: f"{row.memory_mb:,.0f} MB" if row.memory_mb else "-",
    "Model": lambda row: row.model,
}


def with_subsets(rows: Sequence[Row]) -> Iterator[Row]:
    for row in rows:
        yield from filter(None, (row, row.subset))
