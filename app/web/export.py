"""A trace as one HTML file that plays offline: the viewer, with its scripts and styles inside."""

import hashlib
import json
import re
from base64 import b64encode
from pathlib import Path

from langgraph.checkpoint.memory import InMemorySaver

from armchat.agent.graph import build_graph
from armchat.agent.traces.trace import Trace
from armchat.app.web.pages import STATIC, render
from armchat.app.web.reel import reel

_ENTRY = STATIC / "replay" / "main.js"
_IMPORT = re.compile(r'(?<= from ")\.[\w./]+\.js(?=";)')


def html(trace: Trace) -> str:
    modules: dict[str, str] = {}
    _gather(_ENTRY, modules)
    import_map = json.dumps({"imports": modules})
    return render(
        "export.html",
        reel=reel(trace, build_graph(InMemorySaver())),
        is_served=False,
        import_map=import_map,
        import_map_hash=b64encode(hashlib.sha256(import_map.encode()).digest()).decode(),
        entry=_data_url("text/javascript", f'import "{_name(_ENTRY)}";'),
        inlined=lambda name, kind: _data_url(kind, (STATIC / name).read_text(encoding="utf-8")),
    )


def _gather(path: Path, modules: dict[str, str]) -> str:
    """Adds a module and all that it imports. A data URL has no folder, so relative imports are given names."""
    name = _name(path)
    if name not in modules:
        modules[name] = ""
        source = path.read_text(encoding="utf-8")
        source = _IMPORT.sub(lambda relative: _gather(path.parent / relative[0], modules), source)
        modules[name] = _data_url("text/javascript", source)
    return name


def _name(path: Path) -> str:
    return path.resolve().relative_to(STATIC.resolve()).as_posix()


def _data_url(kind: str, text: str) -> str:
    return f"data:{kind};charset=utf-8;base64,{b64encode(text.encode()).decode()}"
