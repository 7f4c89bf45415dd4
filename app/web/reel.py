"""All that the viewer needs to play a trace, as JSON."""

from contextlib import suppress
from dataclasses import asdict

from armchat.agent.events import Json, Rehearsed
from armchat.agent.graph import Graph
from armchat.agent.traces.trace import Trace
from armchat.sim.errors import SceneError
from armchat.sim.scene import Scene


def reel(trace: Trace, graph: Graph) -> Json:
    diagram = graph.get_graph()
    return {
        "summary": trace.summary.model_dump(mode="json"),
        "events": [moment.event.model_dump(mode="json") for moment in trace.events],
        "graph": {"nodes": list(diagram.nodes), "edges": [[edge.source, edge.target] for edge in diagram.edges]},
        "ground": _ground(trace),
    }


def _ground(trace: Trace) -> Json | None:
    """The work area and the arm's reach. Of the events only a rehearsal's ending has them, and it may be imported."""
    for ending in filter(None, (event.ending for event in trace.of(Rehearsed))):
        with suppress(SceneError):
            table = Scene.model_validate({"robot": ending.get("robot"), "area": ending.get("area")}).table
            return {"area": asdict(table.area), "reach": table.spec.reach[1]}
    return None
