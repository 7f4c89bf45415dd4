"""What `check` finds without running anything."""

import dis
import keyword

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from armchat.agent.sandbox.errors import ProgramError
from armchat.agent.sandbox.limits import MAX_PROGRAM_CHARS
from armchat.agent.sandbox.validator import Call, UndefinedCall, check

FUNCTIONS = ["pick", "place"]


def refusal(source):
    with pytest.raises(ProgramError) as caught:
        check(source, FUNCTIONS)
    return caught.value


def test_undefined_functions_are_listed_once_with_their_first_call():
    source = "def mine(f): f(len([]))\n青 = line_up(['赤'],\n gap=0.1) + 1\nline_up([])\nmine(lambda x: spread(x))"
    assert check(source, FUNCTIONS).undefined == (
        UndefinedCall("line_up", "line_up(['赤'],\n gap=0.1)"),
        UndefinedCall("spread", "spread(x)"),
    )


def test_calls_to_the_host_are_listed_with_their_shape():
    checked = check("pick('a')\nplace(1, y=2)\nplace(*[1, 2])\nplace(**{})", FUNCTIONS)
    assert checked.calls == (
        Call("pick", 1, (), 1),
        Call("place", 1, ("y",), 2),
        Call("place", None, (), 3),
        Call("place", None, (), 4),
    )


@pytest.mark.parametrize(
    ("source", "lines"),
    [
        ("def pick(): pass\npick()", []),
        ("def f(pick): pick()\npick()", [2]),
        ("[pick() for pick in []]\npick()", [2]),
        ("def f():\n    global pick\n    pick = max\npick()", []),
    ],
)
def test_a_name_that_the_program_shadows_is_not_the_hosts(source, lines):
    assert [call.line for call in check(source, FUNCTIONS).calls] == lines


def test_a_syntax_error_quotes_its_line():
    error = refusal("pick('a')\nplace(1, 2")
    assert (error.kind, str(error)) == ("syntax", "line 2: '(' was never closed in `place(1, 2`")


@pytest.mark.parametrize("source", ["return", "\0", "'\ud800'", "9" * 5000, "def f(a, a): pass", "(" * 9000])
def test_other_text_that_is_not_a_program_is_a_syntax_error(source):
    assert refusal(source).kind == "syntax"


def test_a_long_program_is_refused_with_the_limit():
    error = refusal("#" * (MAX_PROGRAM_CHARS + 1))
    assert error.kind == "limit"
    assert f"{MAX_PROGRAM_CHARS:,}" in error.message


@pytest.mark.parametrize("link", ["-", "1+", "a.", "not ", "lambda:", "2**", "1 if 1 else "])
@pytest.mark.parametrize("length", [150, 1500])
def test_deep_nesting_is_refused(link, length):
    assert refusal(link * length + "a").kind == "limit"


def test_the_compilers_warnings_stay_out_of_the_users_terminal(recwarn):
    check("1 is 1\n'\\d'", FUNCTIONS)
    assert not recwarn


def fill(templates, *parts):
    return st.builds(str.format, st.sampled_from(templates), *parts)


names = st.sampled_from(["x", "_", "pick", "np", "pi", "open", "print", "gi_frame", "__class__", "_getattr_"])
expressions = st.recursive(
    names | st.sampled_from(["1", "'a'"]),
    lambda inner: fill(
        [
            *("({0}).{2}", "{0}({1})", "{0}(*{1}, {2}=1)", "{0}[{1}:]", "({2} := {0})", "(lambda {2}={0}: {1})"),
            *("[{0} for {2} in {1}]", "[1 for ({0}).{2} in {1}]", 'f"{{{0}}}"', "(yield {0})", "({0}, *{1})"),
        ],
        *(inner, inner, names),
    ),
    max_leaves=4,
)
statements = fill(
    [
        *("{0}", "{0} = {1}", "{0} += {1}", "{2}: {0} = {1}", "{0}: {1}", "del {0}", "assert {0}, {1}", "raise {0}"),
        *("global {2}", "import math as {2}", "from numpy import {2}", "for {0} in {1}: pass", "with {0} as {1}: pass"),
        *("@{0}\ndef {2}(a: {1}): pass", "class {2}({0}): {1}", "try: {0}\nexcept {1} as {2}: pass"),
        *("match {0}:\n case {1}: pass", "match {0}:\n case {{1: _, **{2}}}: pass", "match {0}:\n case [*{2}]: pass"),
    ],
    *(expressions, expressions, names),
)
soup = st.lists(st.sampled_from([*keyword.kwlist, *"()[]{}:,.=*'\"\\\n\r\f\t 1x"]) | st.text(max_size=2)).map(" ".join)


@settings(derandomize=True, max_examples=600, deadline=None, database=None)
@given(st.lists(statements, min_size=1, max_size=2).map("\n".join) | soup)
def test_any_text_is_refused_cleanly_or_compiles_with_no_private_name(source):
    try:
        codes = [check(source, FUNCTIONS).code]
    except ProgramError as error:
        assert error.kind in ("syntax", "forbidden", "limit")
        return
    for code in codes:
        codes += [constant for constant in code.co_consts if hasattr(constant, "co_names")]
        for instruction in dis.get_instructions(code):
            if instruction.opname.endswith(("_ATTR", "_METHOD", "IMPORT_FROM")):
                assert instruction.argval not in ("__class__", "gi_frame")
            if instruction.opname.startswith(("STORE_", "DELETE_")):
                assert instruction.argval != "_getattr_"
        assert "_getattr_" not in code.co_varnames
