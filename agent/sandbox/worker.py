"""Runs one program, inside the confined process, and exits.

Host and worker take turns, one line of JSON each:

    job -> ready,  start -> call,  result or error -> call,  ...  -> finished or failed
"""

import json
import marshal
import os
import random
import sys
import time
from collections.abc import Callable, Iterable
from traceback import walk_stack, walk_tb
from types import FrameType
from typing import IO, Any, NoReturn

import numpy as np

from armchat.agent.sandbox.confinement import Confinement, set_busy
from armchat.agent.sandbox.errors import ProgramError
from armchat.agent.sandbox.limits import KEPT_OUTPUT_CHARS, MAX_ERROR_CHARS, MAX_OUTPUT_CHARS, OUT_OF_TIME
from armchat.agent.sandbox.namespace import SkillError
from armchat.agent.sandbox.values import to_json

_RESERVE_BYTES = 2**22  # never touched; given up so that a program that ran out of memory can be reported


class Worker:
    """The program's side of the conversation with the host."""

    def __init__(self, reader: IO[bytes], writer: IO[bytes]) -> None:
        self._reader, self._writer = reader, writer
        self._output = ""
        self._printed = 0
        self._hosts_turn = False
        self._reserve: bytes | None = bytes(_RESERVE_BYTES)
        self._tokens: dict[BaseException, int] = {}

    def serve(self, builtins: dict[str, Any], confinement: Confinement) -> NoReturn:
        job = self._receive()
        codes = marshal.loads(bytes.fromhex(job["codes"]))
        builtins.update({name: self._stub(name) for name in job["functions"]}, print=self._print, _fail_=self._fail)
        names = {"__builtins__": builtins, "__name__": "__main__"}
        random.seed(job["seed"])
        np.random.seed(job["seed"] % 2**32)
        confinement.apply(job["cpu_seconds"], self._out_of_time)
        self._send(type="ready", confinement=confinement.description)
        self._receive()

        start = time.process_time()
        try:
            value = to_json([eval(code, names) for code in codes][-1])
        except BaseException:
            self._fail()
        self._send(type="finished", value=value, output=self._output, cpu_seconds=time.process_time() - start)
        os._exit(0)

    def _stub(self, name: str) -> Callable[..., object]:
        def call(*args: object, **kwargs: object) -> object:
            args, kwargs = to_json([args, kwargs])
            lines = _program_lines(walk_stack(sys._getframe()))
            self._send(type="call", name=name, args=args, kwargs=kwargs, line=lines[-1] if lines else 0)
            reply = self._receive()
            if "error" in reply:
                error = SkillError(reply["error"])
                self._tokens[error] = reply["token"]
                raise error
            return reply["result"]

        call.__name__ = call.__qualname__ = name
        return call

    def _print(self, *values: object, sep: str = " ", end: str = "\n", flush: bool = False) -> None:
        text = sep.join(map(str, values)) + end
        self._printed += len(text)
        if self._printed > MAX_OUTPUT_CHARS:
            raise ProgramError(f"the program printed more than {MAX_OUTPUT_CHARS:,} characters", kind="limit")
        self._output += text[: KEPT_OUTPUT_CHARS - len(self._output)]

    def _out_of_time(self, _signal: int, frame: FrameType) -> None:
        if not self._hosts_turn:  # the timer repeats
            self._report(ProgramError(OUT_OF_TIME, kind="limit"), list(walk_stack(frame)))

    def _fail(self) -> NoReturn:
        """End the run with the exception that is being handled."""
        self._reserve = None
        error = sys.exception()
        assert error is not None
        self._report(self._explain(error), list(walk_tb(error.__traceback__))[::-1])

    def _explain(self, error: BaseException) -> ProgramError:
        match error:
            case ProgramError():
                return error
            case MemoryError():
                return ProgramError("the program ran out of memory; use smaller lists and arrays", kind="limit")
            case RecursionError():
                return ProgramError("the recursion is too deep; use a loop", kind="limit")
        try:
            text = str(error)
        except Exception:  # the program chose the exception's arguments
            text = ""
        if isinstance(error, SkillError):
            return ProgramError(text or "SkillError", kind="skill", token=self._tokens.get(error))
        detail = f": {text}" if text else ""
        match error:
            case AssertionError(__notes__=[condition, *_]):
                return ProgramError(f"`assert {condition}` failed{detail}", kind="assertion")
        return ProgramError(f"{type(error).__name__}{detail}")

    def _report(self, error: ProgramError, frames: list[tuple[FrameType, int]]) -> NoReturn:
        """Send the failure and exit. `frames` has the innermost first."""
        message = error.message[:MAX_ERROR_CHARS]
        codes = [frame.f_code for frame, _ in frames if frame.f_code.co_filename in ("<program>", "<prelude>")]
        if codes and codes[0].co_filename == "<prelude>" and error.kind != "skill":
            message += f" (in the helper {codes[0].co_qualname.partition('.')[0]})"
        line = next(iter(_program_lines(frames)), None)
        self._send(type="failed", message=message, line=line, kind=error.kind, token=error.token)
        os._exit(0)

    def _send(self, **message: object) -> None:
        self._hosts_turn = True
        self._writer.write(json.dumps(message).encode() + b"\n")
        self._writer.flush()

    def _receive(self) -> Any:
        set_busy(False)
        line = self._reader.readline()
        if not line:  # the host has gone
            os._exit(0)
        set_busy(True)
        self._hosts_turn = False
        return json.loads(line)


def _program_lines(frames: Iterable[tuple[FrameType, int]]) -> list[int]:
    return [line for frame, line in frames if frame.f_code.co_filename == "<program>" and line]
