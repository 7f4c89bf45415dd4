"""The state machine.

request -> plan -> generate_code -> validate -> execute -> observe -> report
            ^           ^            |    ^                   |
            |           +- rewrite --+    +--> ask            |
            +---------- replan, rewrite, or the next step ----+
"""

import time
from collections.abc import Callable, Iterator
from typing import Any, TypedDict

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.runtime import Runtime
from langgraph.types import Command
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

MOST_NODES = 1_000_000  # in a turn; the budgets end it long before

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


def run(graph: Graph, trace: str, start: State | str | None, context: Context) -> Iterator[dict[str, Any]]:
    """The state after each node, until a report or a question. A text answers one, and None just goes on."""
    # Defaults are left out, since every field that is set goes into every checkpoint.
    first: Any = start.model_dump(mode="json", exclude_defaults=True) if isinstance(start, State) else start
    given: Command[Any] | State | None = Command(resume=first) if isinstance(first, str) else first
    yield from graph.stream(given, _thread(trace), context=context, stream_mode="values", durability="sync")


def enter(graph: Graph, trace: str, state: State) -> None:
    """Give a new thread a first checkpoint, from which it goes on with `state.next`."""
    source = next(node for node, targets in ROUTES.items() if state.next in (*targets, "report"))
    graph.update_state(_thread(trace), state.model_dump(mode="json"), source.__name__)


def _thread(trace: str) -> RunnableConfig:
    return {"configurable": {"thread_id": trace}, "recursion_limit": MOST_NODES}


class _Heading(TypedDict):
    """All that routing reads, which spares it the validation of the whole state."""

    next: str


def _route(heading: _Heading) -> str:
    return heading["next"]


def _traced(node: Node) -> Any:
    """Announces the node, turns a stop or a silent model into a report, and keeps the world with the checkpoint."""

    def visit(state: State, runtime: Runtime[Context]) -> Update:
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

    return visit
