"""Waits for the user, for as long as it takes, and then works out what the answer means."""

from langgraph.types import interrupt

from armchat.agent.choosing import options_meant
from armchat.agent.consulting import consult
from armchat.agent.context import Context
from armchat.agent.events import Planned, Wrote
from armchat.agent.prompts.messages import for_answer
from armchat.agent.replies import programs_in, single_argument
from armchat.agent.state import Pending, State, Step, Update
from armchat.plugins.wording.phrase import in_turn, language_of, phrase


def ask(state: State, context: Context) -> Update:
    question = state.question
    assert question is not None
    # On resuming, this node runs again from its top, so nothing may be done above this line.
    answer: str = interrupt(question.text.sentence(state.language))
    if not question.options and question.key.startswith("ask "):
        return _chosen(state, question, [answer])
    if question.options and (meant := options_meant(question, answer, context)):
        return _chosen(state, question, meant)
    if state.is_exec:
        return _again(question)
    reply = consult(state, context, "answer", for_answer(state, context, question, answer))
    program = "\n".join(programs_in(reply.text))
    if single_argument(program, "chat") == "cancel":
        return _called_off(state, "chat.cancel")
    if (choice := single_argument(program, "choose")) is not None:
        meant = options_meant(question, choice, context) if question.options else []
        return _chosen(state, question, meant) if meant else _again(question)
    return _again(question) if reply.cut_off else _new_request(state, context, question, answer, program)


def _chosen(state: State, question: Pending, options: list[str]) -> Update:
    update: Update = {"question": None, "answers": state.answers | {question.key: options}, "next": "validate"}
    if question.programs:
        return update | {"program": question.programs[question.options.index(options[0])]}
    is_turned_down = question.key.startswith("confirm ") and options == ["no"]
    return _called_off(state, "report.declined_plan") if is_turned_down else update


def _again(question: Pending) -> Update:
    if question.text.values.get("sentences"):
        return {"next": "ask"}
    return {
        "question": question.model_copy(update={"text": in_turn([phrase("ask.again"), question.text])}),
        "next": "ask",
    }


def _called_off(state: State, key: str) -> Update:
    outcome = "stopped" if state.goals else "answered"
    return {"question": None, "replies": [*state.replies, phrase(key)], "outcome": outcome, "next": "report"}


def _new_request(state: State, context: Context, question: Pending, answer: str, program: str) -> Update:
    """The answer to "where?" completes the step. Any other takes the place of the request."""
    context.emit(Wrote(program=program))
    update: Update = {"question": None, "program": program, "confidence": None, "failure": None, "rewrites": 0}
    if question.key == "where":
        return update | {"next": "validate"}
    language = language_of(answer, state.language)
    context.emit(Planned(text=phrase("think.one_step").sentence(language), steps=[answer], skipped=[]))
    fresh = {"request": answer, "language": language, "steps": [Step(do=answer)], "step": 0, "answers": {}}
    return update | fresh | {"calls": [], "transcript": [], "skipped": [], "next": "validate"}
