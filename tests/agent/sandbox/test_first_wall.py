"""Programs that must be refused or stopped, each before it reaches the host's functions."""

from pathlib import Path

import pytest

from armchat.agent.sandbox import dialogue

FORBIDDEN = [
    "import os",
    "from . import x",
    "from numpy import load",
    "import numpy.ctypeslib",
    "from math import pi as _getattr_",
    "open('notes.txt')",
    "run = eval",
    "getattr(1, 'real')",
    "__import__('socket')",
    "__builtins__",
    "_getattr_ = max",
    "def f(_write_): pass",
    "match 1:\n    case _fatal_: pass",
    "match echo:\n    case object(__globals__=g): pass",
    "().__class__",
    "echo.__globals__",
    "f'{echo.__globals__}'",
    "(x for x in []).gi_frame",
    "'{0.__globals__}'.format(echo)",
    "'{0:{1.__globals__}}'.format(1, echo)",
    "str.format('{0.__globals__}', echo)",
    "'{f.__globals__}'.format_map({'f': echo})",
    "try: [].missing\nexcept AttributeError as e: e.obj",
    "math.pi = 3",
    "math.pi += 1",
    "del np.pi",
    "echo.calls = 0",
    "np.savetxt('notes.txt', [1])",
    "import numpy as n\nn.loadtxt('notes.txt')",
    "np.linalg.test",
    "np.ones(1).tofile('notes.txt')",
    "np.ones(1).ctypes",
    "np.ones(1).strides = (8,)",
    "np.random.default_rng().bit_generator",
    "class Text(str): pass",
    "class Raw:\n    __array_interface__ = {}",
    "async def f(): pass",
    "try: np.ones(1).data\nexcept BaseException: pass",
]
LIMITS = [
    ("while True: pass", "too long"),
    ("sum(range(10**12))", "too long"),
    ("9**9**9", "too long"),
    ("while True:\n    try:\n        while True: pass\n    except BaseException: pass", "too long"),
    ("[0] * 10**10", "memory"),
    ("np.zeros(10**8)", "memory"),
    ("try: 'x' * 10**10\nexcept: pass", "memory"),
    ("def f(): f()\nf()", "recursion"),
    ("def f():\n    try: f()\n    except Exception: pass\nf()", "recursion"),
    ("while True:\n    try: print('x' * 1000)\n    except Exception: pass", "printed"),
    ("echo(range(10**12))", "too large"),
    ("echo('x' * 10**6)", "too large"),
    ("a = []\na.append(a)\necho(a)", "nested"),
]


@pytest.mark.parametrize("source", FORBIDDEN)
def test_a_way_out_is_refused(host, source):
    error = host.error(f"{source}\necho()")
    assert (error.kind, host.calls) == ("forbidden", [])
    assert error.line


@pytest.mark.parametrize(("source", "hint"), LIMITS)
def test_a_runaway_is_stopped_and_the_next_program_runs(host, source, hint):
    error = host.error(f"{source}\necho()", cpu_seconds=0.1 if hint == "too long" else 5)
    assert (error.kind, host.calls) == ("limit", [])
    assert hint in error.message
    assert host.evaluate("1 + 1") == 2


def test_memory_that_fills_bit_by_bit_is_reported_too(host):
    source = "big = np.zeros(40 * 2**20)\nchain = None\nwhile True: chain = [chain]"
    assert "memory" in host.error(source, cpu_seconds=20).message


def test_an_endless_loop_is_reported_with_its_line(host):
    assert host.error("x = 1\nwhile x: pass", cpu_seconds=0.05).line == 2


def test_time_may_run_out_in_the_middle_of_a_call(host):
    assert {host.error("while True: echo()", cpu_seconds=0.005).kind for _ in range(15)} == {"limit"}


def test_endless_calls_are_stopped(host, monkeypatch):
    monkeypatch.setattr(dialogue, "MAX_CALLS", 50)
    assert host.error("while True: echo()").kind == "limit"
    assert len(host.calls) == 50


@pytest.mark.parametrize("value", ["math.nan", "[0, -np.inf]", "np.array([np.nan])", "10**400", "1j", "lambda: 0"])
def test_a_value_that_is_no_coordinate_never_reaches_the_host(host, value):
    error = host.error(f"try: echo({value})\nexcept Exception: pass")
    assert "cannot be given to the robot" in error.message
    assert host.calls == []


@pytest.mark.parametrize("source", ["type(np.ones(1))((1,), 'O', b'12345678')", "np.ndarray(1)", "type('A', (), {})"])
def test_type_hands_out_no_constructor_that_has_powers(host, source):
    assert host.error(source).message.startswith("TypeError")


@pytest.mark.parametrize("path", sorted(Path(__file__).parents[3].glob("examples/programs/unsafe_*.py")))
def test_each_unsafe_example_ends_before_it_has_its_way(host, path):
    error = host.error(path.read_text(), functions=["get_obj_pos", "pick", "place", "say"], cpu_seconds=0.1)
    assert error.kind in ("forbidden", "limit") or "finite" in error.message
    assert {name for name, *_ in host.calls} <= {"pick"}
