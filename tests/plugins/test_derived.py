import json
from pathlib import Path

import pytest

from armchat.plugins.derived import brief_parameters, call_grammar, declaration, grammar, tool_schemas
from armchat.plugins.reference import reference


@pytest.fixture
def serve(save, engine):
    save('''
        @skill
        def serve(robot, dish: Thing, style: Literal["hot", "cold"], sides: list[Thing] = (), n: int = 2) -> float:
            """Serve a dish
            to the table.

            This part is for people.
            """
    ''')
    return engine.registry.skills["serve"]


def test_a_skill_is_shown_without_its_robot(serve):
    shown = 'serve(dish: Thing, style: "hot" | "cold", sides: list[Thing] = (), n: int = 2) -> float'
    assert declaration(serve) == shown
    assert brief_parameters(serve) == ["dish", "style: hot|cold", "sides=()", "n=2"]
    assert serve.summary == "Serve a dish to the table."


def test_a_tool_schema_follows_from_the_signature(serve):
    (tool,) = tool_schemas([serve])
    parameters = tool["function"]["parameters"]
    assert parameters["required"] == ["dish", "style"]
    assert parameters["properties"]["style"]["enum"] == ["hot", "cold"]
    assert parameters["properties"]["sides"] == {"type": "array", "items": {"type": "string"}}


def test_every_built_in_tool_schema_stands_alone(engine):
    tools = tool_schemas(engine.registry.skills.values())
    assert "inside" not in [tool["function"]["name"] for tool in tools]
    assert "$ref" not in json.dumps(tools)


def test_the_grammar_allows_only_the_given_functions():
    assert grammar(["put", "serve"]).splitlines()[-1] == 'function ::= "put" | "serve"'


def test_the_grammar_of_one_call_follows_from_the_signature(serve, engine):
    root = call_grammar(serve, engine.registry.skills.values()).splitlines()[0]
    assert root.startswith(r"""root ::= "answer(" "serve(" "" text ", " ("\"hot\"" | "\"cold\"") (", " ("[" text""")


def test_a_model_that_reads_instructions_is_told_of_a_plugin(serve, scripted):
    session = scripted('chat("greeting")')
    session.send("hello")
    assert declaration(serve) in session.model.prompts[0][0]["content"]


def test_the_reference_page_is_current():
    page = Path(__file__).parents[2] / "docs" / "reference.md"
    fix = "python -m armchat.plugins.reference > docs/reference.md"
    assert page.read_text(encoding="utf-8").strip() == reference(), fix
