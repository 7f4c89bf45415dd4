"""The state machine.

request -> plan -> generate_code -> validate -> execute -> observe -> report
            ^           ^            |    ^                   |
            |           +- rewrite --+    +--> ask            |
            +---------- replan, rewrite, or the next step ----+
"""

import time
from collections.abc import Callable
from typing import Any

from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.runtime import Runtime
from pydantic_core import to_jsonable_python

from armchat.agent.context import Context
from armchat.agent.events import Entered, Left, Stopped
from armchat.agent.nodes.ask import ask
from armchat.agent.nodes.execute import execute
from armchat.agent.nodes.generate_code import generate_code
from armchat.agent.nodes.observe import observe
from armchat.agent.nodes.plan import plan
from armchat.agent.nodes.report import report
from armchat.agent.nodes.validate import validate
from armchat.agent.state import State, Update
from armchat.agent.writing.consulting import NoReply
from armchat.sim.errors import Halted

Node = Callable[[State, Context], Update]
Graph = CompiledStateGraph[State, Context, State, State]

# Every node may also go to `report`, since the user can stop a request at any point.
ROUTES: dict[Node, list[str]] = {
    plan: ["generate_code", "validate"],
    generate_code: ["validate", "generate_code", "plan"],
    validate: ["execute", "ask", "generate_code", "plan"],
    ask: ["validate", "ask"],
    execute: ["observe"],
    observe: ["generate_code", "plan"],
}


def build_graph(checkpointer: BaseCheckpointSaver[Any]) -> Graph:
    graph = StateGraph(State, context_schema=Context)
    for node in (*ROUTES, report):
        graph.add_node(node.__name__, _traced(node))
    graph.add_edge(START, "plan")
    for node, targets in ROUTES.items():
        graph.add_conditional_edges(node.__name__, _route, [*targets, "report"])
    graph.add_edge("report", END)
    return graph.compile(checkpointer=checkpointer)


def enter(graph: Graph, trace: str, state: State) -> None:
    """Give a new thread a first checkpoint, from which it goes on with `state.next`."""
    source = next(node for node, targets in ROUTES.items() if state.next in (*targets, "report"))
    graph.update_state({"configurable": {"thread_id": trace}}, state.model_dump(mode="json"), source.__name__)


def _route(state: State) -> str:
    return state.next


def _traced(node: Node) -> Any:
    """Announces the node, turns a stop or a silent model into a report, and keeps the world with the checkpoint."""

    def run(state: State, runtime: Runtime[Context]) -> Update:
        context, name, began = runtime.context, node.__name__, time.perf_counter()
        context.emit(Entered(node=name))
        try:
            update = node(state, context)
        except NoReply as silence:
            update = {"failure": silence.failure, "question": None, "next": "report"}
        except Halted:
            context.emit(Stopped(step=context.world.steps, node=name))
            update = {"outcome": "stopped", "question": None, "next": "report"}
        if node in (ask, execute, observe, report):  # a block may be dragged while a question waits
            context.controls.show()
            update["snapshot"] = context.keep_world()
        plain: Update = to_jsonable_python(update)
        context.emit(Left(node=name, seconds=time.perf_counter() - began, update=plain))
        return plain

    return run
