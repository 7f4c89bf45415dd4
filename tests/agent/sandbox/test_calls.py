"""What passes between a program and its host."""

from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest

from armchat.agent.sandbox.errors import ProgramError
from armchat.agent.sandbox.limits import KEPT_OUTPUT_CHARS


class Stop(BaseException):
    pass


def stop(*_):
    raise Stop


def test_a_call_carries_its_arguments_and_the_line_that_the_top_level_has_reached(host):
    source = "def twice(x):\n    return echo(x, times=2) * 2\nfor n in [4]:\n    print(twice(n))"
    assert host.run(source).output == "8\n"
    assert host.calls == [("echo", [4], {"times": 2}, 4)]


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("(1, {2}, range(2), (x for x in 'a'))", [1, [2], [0, 1], ["a"]]),
        ("{'a': 1}.items()", [["a", 1]]),
        ("{'place': 'inside', 1: (None, True)}", {"place": "inside", "1": [None, True]}),
        ("[np.float32(0.5), np.int64(2), np.bool_(1), np.eye(1), np.array(['a'])[0]]", [0.5, 2, True, [[1.0]], "a"]),
        ("'赤' + chr(0xD800)", "赤?"),
    ],
)
def test_values_arrive_as_plain_json(host, expression, value):
    assert repr(host.evaluate(f"echo({expression})")) == repr(value)


def test_evaluate_takes_only_an_expression(host):
    assert host.evaluate(" echo(None) is None\n") is True
    with pytest.raises(ProgramError) as caught:
        host.evaluate("x = 1")
    assert caught.value.kind == "syntax"


def test_a_program_may_catch_a_failed_call(host):
    assert host.run("try:\n    fail()\nexcept SkillError as e:\n    print(e)").output == "it slipped\n"


@pytest.mark.parametrize(
    ("source", "token"),
    [
        ("echo()\nfail()", 2),
        ("try: fail()\nexcept SkillError as first:\n    try: fail()\n    except SkillError: raise first", 1),
        ("try: fail()\nexcept SkillError as e: raise SkillError(str(e))", None),
    ],
)
def test_an_uncaught_skill_error_says_which_call_it_came_from(host, source, token):
    error = host.error(source)
    assert (error.kind, error.message, error.token) == ("skill", "it slipped", token)


def test_a_failed_assertion_quotes_its_condition(host):
    error = host.error("\nassert echo(1) is None, 'the hand is full'")
    assert (error.kind, str(error)) == ("assertion", "line 2: `assert echo(1) is None` failed: the hand is full")


def test_an_error_points_at_the_line_that_raised_it(host):
    error = host.error("def first(items):\n    return items[0]\nfirst([])")
    assert (error.kind, str(error)) == ("runtime", "line 2: IndexError: list index out of range")


def test_the_prelude_defines_helpers_and_shifts_no_lines(host):
    error = host.error("inverse(1)\ninverse(0)", prelude="\n\n\ndef inverse(x):\n    return 1 / echo(x)")
    assert str(error) == "line 2: ZeroDivisionError: division by zero (in the helper inverse)"
    assert [line for *_, line in host.calls] == [1, 2]


def test_the_prelude_obeys_the_same_rules(host):
    error = host.error("echo()", prelude="import os")
    assert (error.kind, error.line, host.calls) == ("forbidden", None, [])


def test_output_is_cut_short(host):
    assert host.run("for _ in range(5000): print('ab')").output == ("ab\n" * 5000)[:KEPT_OUTPUT_CHARS]


def test_no_handler_in_the_program_sees_the_hosts_own_exception(host):
    def stop_at_once(*args):
        host.call(*args)
        stop()

    with pytest.raises(Stop):
        host.run("try: echo(1)\nexcept BaseException: echo(2)\nfinally: echo(3)", call=stop_at_once)
    assert len(host.calls) == 1


def test_poll_can_stop_a_program_that_calls_nothing(host):
    polls = iter(range(5, -1, -1))
    with pytest.raises(Stop):
        host.run("while True: pass", cpu_seconds=60, poll=lambda: next(polls) or stop())


def test_the_hosts_time_is_not_the_programs(host):
    run = host.run("echo()", call=lambda *_: sum(range(10**7)), cpu_seconds=0.05)
    assert run.cpu_seconds < 0.05


def test_the_seed_fixes_random_numbers(host):
    source = "import random\nprint(random.random(), np.random.rand(), np.random.default_rng().random())"
    first, again, other = (host.run(source, seed=seed).output.split() for seed in (1, 1, -(2**40)))
    assert first == again
    assert not set(first) & set(other)


def test_sets_have_the_same_order_in_every_sandbox(host, own_host):
    expression = "{f'block {n}' for n in range(20)}"
    assert host.evaluate(expression) == own_host.evaluate(expression)


def test_a_run_inherits_nothing_from_the_last(host):
    host.run("left = 1\nlen = None")
    assert host.error("len([])\nleft").message == "NameError: name 'left' is not defined"


def test_twenty_programs_run_at_once(host):
    everyone = Barrier(20, timeout=60)

    def meet(name, args, kwargs, line):
        everyone.wait()
        return args[0]

    with ThreadPoolExecutor(20) as threads:
        outputs = threads.map(lambda n: host.run(f"print(echo({n}))", call=meet).output, range(20))
    assert list(outputs) == [f"{n}\n" for n in range(20)]
