"""Brings the conversation's memory up to date when a request has ended."""

import json
from collections.abc import Sequence

from armchat.agent.result import Action
from armchat.agent.state import State
from armchat.agent.writing.functions import needed_by
from armchat.plugins.memory import TURNS_KEPT, UNDO_DEPTH, Memory, Turn, differs
from armchat.plugins.wording.phrase import paragraph, phrase
from armchat.sim.table import Table

LONGEST_TURN = 600  # characters kept of a request, its program and its reply


def remembered(memory: Memory, state: State, table: Table, actions: Sequence[Action]) -> Memory:
    has_changed = differs(Table.from_json(state.start), table) and bool(actions or state.goals)
    program = _standalone("\n".join(state.finished or [state.program]), state, table)
    texts = {"request": state.request, "program": program, "reply": paragraph(state.recap, "en")}
    turn = Turn(**{field: text[:LONGEST_TURN] for field, text in texts.items()})
    update: dict[str, object] = {"turns": [*memory.turns, turn][-TURNS_KEPT:]}
    stated = [goal.block for goal in (state.rehearsal.goals if state.rehearsal else [])]
    if state.mentions.mentioned or stated or state.outcome != "answered":
        moved = [block for block in stated if block in table]
        update |= {
            "before": program,
            "focus": state.mentions.focus or moved or memory.focus,
            "mentioned": state.mentions.mentioned or memory.mentioned,
            "chosen": {key: names for key, names in state.answers.items() if key.startswith("which ")},
            "moved": [*(name for name in memory.moved if name not in moved), *moved] if has_changed else memory.moved,
        }
    if state.outcome != "answered":
        update["recap"] = [phrase("report.asked", text=turn.request), *state.recap]
        whole = "\n\n".join([*needed_by(program, state.functions).values(), program])
        update["last_done"] = whole if state.outcome == "done" else ""
    if state.outcome != "answered" or memory.came_to_nothing:
        update["came_to_nothing"] = state.outcome in ("refused", "failed") and not has_changed
    if has_changed or state.undone:
        update["tables"] = _undo_stack(memory, state)
    return memory.model_copy(update=update)


def _undo_stack(memory: Memory, state: State) -> list[str]:
    """An undo takes its tables off the stack. If the request went on from there, that is where it started."""
    kept = len(memory.tables) - state.undone
    start = memory.tables[kept] if state.undone and kept >= 0 else state.start
    is_back = all(goal.kind == "gone" or goal.where == phrase("where.back") for goal in state.goals)
    is_only_undo = state.undone and is_back and state.outcome in ("done", "answered")
    return [*memory.tables[: max(kept, 0)], *([] if is_only_undo else [start])][-UNDO_DEPTH:]


def _standalone(program: str, state: State, table: Table) -> str:
    """With "it", and whatever needed a question, replaced by what was meant, so that it can be copied from."""
    for text, names in state.mentions.settled.items():
        plain = [json.dumps(_shortest(name, table), ensure_ascii=False) for name in names]
        program = program.replace(f'"{text}"', plain[0] if len(plain) == 1 else f"[{', '.join(plain)}]")
    return program


def _shortest(name: str, table: Table) -> str:
    looks = {body.name: f"{body.color} {body.kind}" for body in table.bodies.values()}
    return looks[name] if name in looks and list(looks.values()).count(looks[name]) == 1 else name
